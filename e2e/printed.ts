const DESCRIBED =
  'nodes pods deployments replicasets statefulsets daemonsets jobs cronjobs hpa services endpoints ingresses networkpolicies pvc pv quota namespaces';
const LISTED = 'pods deployments jobs services ingresses ingressclasses pvc storageclasses secrets apiservices events';

const SCRIPT = `
typed() { echo; echo "root@node-1:~# kubectl $*"; kubectl --request-timeout 20s "$@" 2>&1; }
for kind in ${DESCRIBED}; do typed describe $kind -A; done
for kind in ${LISTED}; do typed get $kind -A -o wide --show-labels; done
kubectl get pods -A --no-headers --field-selector status.phase!=Pending,status.phase!=Succeeded 2>/dev/null | while read -r namespace pod _; do
  typed logs -n $namespace $pod --all-containers --tail 20
done
echo 'root@node-1:~#'`;

/** The transcript of someone who has asked kubectl to describe and list all that is in the lab, and for its pods' logs. */
export const printedBy = async (lab) => (await lab.exec(['bash', '-c', SCRIPT])).stdout;
