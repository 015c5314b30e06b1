// Pieces of the steps that change things. docs/writing-rules.md says what every such step must hold to.

/** Each command runs only if the one before it worked. */
export const inTurn = (...commands: string[]): string => commands.join(' &&\n');

/** A file or folder that only its owner can read, and that no later run can overwrite. */
export const newFile = (stem: string): string => `"$(mktemp ${stem}.XXXXXX)"`;
export const newFolder = (stem: string): string => `"$(mktemp -d ${stem}.XXXXXX)"`;

/** Runs to its end when the terminal goes away. Ctrl-C ends only the program that is running, so what follows `;` still runs. */
export const unbroken = (commands: string): string => `(trap '' HUP PIPE; trap : INT; ${commands})`;

/** Saves objects in the current folder, and only then edits or deletes them. */
export const saveThen = (verb: 'edit' | 'delete', objects: string, stem: string): string =>
  inTurn(`kubectl get ${objects} -o yaml > ${newFile(`${stem}.yaml`)}`, `kubectl ${verb} ${objects}`);

export const REMOVE_RANCHER_WEBHOOKS = saveThen(
  'delete',
  'validatingwebhookconfiguration,mutatingwebhookconfiguration rancher.cattle.io --ignore-not-found',
  'rancher-webhooks',
);

export const TAKE_ADMIN_KUBECONFIG = inTurn(
  'mkdir -p ~/.kube',
  'sudo install --backup=numbered -m 600 -o "$(id -u)" {@adminKubeconfig} ~/.kube/config',
  'export KUBECONFIG=~/.kube/config',
);

/** The name has the time and no mktemp, because on RKE1 etcdctl writes inside its container. */
export const snapshotBefore = (change: string): string =>
  `{@etcdctl} snapshot save /var/tmp/etcd-before-${change}-$(date +%s).db`;

/** An empty `--server=` overrides the `server:` of every config file, with which a reset refuses to start. */
export const resetEtcd = (flags = ''): string =>
  unbroken(
    inTurn(
      'systemctl stop {@serverUnit}',
      `cp -a /var/lib/rancher/{@distro}/server/db ${newFolder('/var/lib/rancher/{@distro}/db-backup')}`,
      `{@distro} server --cluster-reset --server=${flags}`,
      'systemctl start {@serverUnit}',
    ),
  );

/** The kubelet starts a stopped container again by itself, whereas a manifest that was moved away stays away. */
export const restartStaticPods = (containers: string): string =>
  inTurn(
    'systemctl is-active kubelet',
    `crictl ps -q --label io.kubernetes.pod.namespace=kube-system --name '^(${containers})$' | xargs -r crictl stop --timeout 20`,
  );

export const RENEW_WITH_KUBEADM = inTurn(
  `cp -a /etc/kubernetes ${newFolder('/etc/kubernetes-backup')}`,
  'kubeadm certs renew all',
  restartStaticPods('etcd|kube-apiserver|kube-controller-manager|kube-scheduler'),
);
