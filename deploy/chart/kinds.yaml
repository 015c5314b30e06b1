# The kinds that the checks read, by API group, but for Secrets. The role may list and watch these. `npm run docs` writes it.
"":
  - configmaps
  - events
  - namespaces
  - nodes
  - persistentvolumeclaims
  - persistentvolumes
  - pods
  - resourcequotas
  - services
apps: [controllerrevisions, daemonsets, deployments, replicasets, statefulsets]
batch: [cronjobs, jobs]
discovery.k8s.io: [endpointslices]
networking.k8s.io: [ingressclasses, ingresses, networkpolicies]
storage.k8s.io: [storageclasses]
policy: [poddisruptionbudgets]
autoscaling: [horizontalpodautoscalers]
admissionregistration.k8s.io: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
coordination.k8s.io: [leases]
apiregistration.k8s.io: [apiservices]
certificates.k8s.io: [certificatesigningrequests]
cert-manager.io: [certificaterequests, certificates, clusterissuers, issuers]
acme.cert-manager.io: [challenges, orders]
provisioning.cattle.io: [clusters]
rke.cattle.io: [custommachines, rkebootstraps, rkecontrolplanes]
cluster.x-k8s.io: [machines]
