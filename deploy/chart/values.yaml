image:
  # Required. No image is published: build the Containerfile, and push it to a registry of yours.
  repository: ""
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Of the log: en or zh, and text or json.
language: en
output: text
# What --ignore takes, such as Namespace/test.
ignore: []
# Your own rules, by file name. --set-file 'rules.team\.yaml=team.yaml' fills one in.
rules: {}

port: 9797
extraArgs: []
extraEnv: []
resources:
  requests:
    cpu: 50m
    memory: 160Mi
  limits:
    memory: 1Gi
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

rbac:
  # For Helm releases, missing Secrets and Rancher's plans. RBAC has no right to metadata alone, so the token could
  # then read every Secret.
  secrets: false
  # Such as "list" on your custom resources, so that one which is stuck in deletion is named.
  extraRules: []

# Checks each node from inside. It runs as root, and reaches the runtime's socket, which makes it root on the node.
node:
  enabled: false
  # On the node's own address.
  port: 9798
  interval: 1m
  extraArgs: []
  resources:
    requests:
      cpu: 10m
      memory: 96Mi
    limits:
      memory: 384Mi
  nodeSelector: {}
  tolerations:
    - operator: Exists
  priorityClassName: ""

# These two need the Prometheus Operator. The labels are those by which your Prometheus selects them.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
