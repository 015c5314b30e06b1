// Services as the installers write them: k3s's install.sh, and the units in rke2's bundle/lib/systemd/system.
import { filesOf, LAYOUTS, running } from './node-trees.js';

const argumentLines = (args) => args.map((arg, i) => `\t${i ? `'${arg}'` : arg} \\\n`).join('');

/** `variables` is the text of its environment file. */
export const k3sUnit = (args, { name = 'k3s', folder = '/usr/local/bin', variables = '' } = {}) => ({
  [`etc/systemd/system/${name}.service`]: `[Install]
WantedBy=multi-user.target

[Service]
Type=notify
EnvironmentFile=-/etc/default/%N
EnvironmentFile=-/etc/sysconfig/%N
EnvironmentFile=-/etc/systemd/system/${name}.service.env
ExecStartPre=-/sbin/modprobe overlay
ExecStart=${folder}/k3s \\
${argumentLines(args)}
`,
  [`etc/systemd/system/${name}.service.env`]: variables,
});

export const k3sScript = (args, variables = '') => ({
  'etc/init.d/k3s': `#!/sbin/openrc-run
supervisor=supervise-daemon
name=k3s
command="/usr/local/bin/k3s"
command_args="${argumentLines(args).trimStart()}
    >>/var/log/k3s.log 2>&1"

if [ -f /etc/rancher/k3s/k3s.env ]; then . /etc/rancher/k3s/k3s.env; fi
`,
  'etc/rancher/k3s/k3s.env': variables,
});

/** Both are installed, whatever the node's role. */
export const rke2Units = () =>
  Object.fromEntries(
    ['server', 'agent'].map((role) => [
      `usr/local/lib/systemd/system/rke2-${role}.service`,
      `[Service]\nEnvironmentFile=-/etc/default/%N\nExecStart=/usr/local/bin/rke2 ${role}\n`,
    ]),
  );

/** A K3s server whose data is in /srv/k3s. */
export function movedK3s(apiCertificate) {
  const files = Object.entries(filesOf('k3s', { [LAYOUTS.k3s.apiCertificate]: apiCertificate }));
  const moved = (text) => text.replaceAll('var/lib/rancher/k3s', 'srv/k3s');
  return Object.fromEntries(files.map(([path, text]) => [moved(path), moved(text)]));
}

/** K3s has replaced its arguments with a title. */
export const runningK3s = (group = '/system.slice/k3s.service') => ({
  ...running('', 'containerd'),
  'proc/2/cmdline': '/usr/local/bin/k3s server\0',
  'proc/2/cgroup': `0::${group}\n`,
});
