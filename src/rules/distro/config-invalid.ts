import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'distro/config-invalid',
  kind: 'cause',
  messages: [
    { match: 'flag provided but not defined: -{flag}', near: ['k3s', 'rke2'] },
    {
      match: '<yaml: line {line:int}|yaml: unmarshal errors|error converting YAML>',
      with: ['<k3s|rke2>[ ... level=fatal', '/etc/rancher/'],
      beats: ['api/manifest-invalid'],
    },
    'invalid flag use;',
    'invalid value provided for --{flag} flag',
    'Invalid value {_} for --{flag} flag: must be',
    { match: '--server is required', near: ['k3s', 'rke2'] },
    'only https:// URLs are supported',
    'Only https:// URLs are supported for K3S_URL',
    {
      match: 'invalid <cluster-cidr|service-cidr|cluster-dns|node-ip|node-external-ip>',
      near: ['k3s', 'rke2', 'level=fatal', 'FATA['],
    },
    { match: 'must share the same IP version', with: ['cluster-cidr'] },
    'no-deploy flag is deprecated',
    'missing required: user: unknown user etcd',
    'cannot perform cluster-reset while server URL is set',
    'please remove the cluster-reset flag',
    'failed to find interface with specified node ip',
  ],
  explains: { node: ['effect/distro-down'] },
  title: { en: 'K3s or RKE2 rejects its configuration[[: {flag}]]', zh: 'K3s 或 RKE2 的配置有误[[：{flag}]]' },
  explanation: [
    {
      en: "The service stops at {flag|a setting}[[ on line {line}]] before it starts anything. It is misspelt, badly indented, removed in this version, a server option given to an agent, or lacks something that it requires. Settings come from config.yaml, config.yaml.d and the unit's command line.",
      zh: '服务在读取配置[[ {flag} ]][[（第 {line} 行）]]时就退出了，还没有启动任何组件。可能是拼写或缩进有误、该版本已移除此参数、把 server 的参数给了 agent，或缺少它依赖的条件。配置来自 config.yaml、config.yaml.d 和 unit 文件中的命令行。',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: 'Compare the keys in use with those that this version accepts, which server --help or agent --help lists.',
        zh: '把正在使用的配置项与当前版本支持的对比；server --help 或 agent --help 会列出后者。',
      },
      run: "grep -rnoE '^ *[a-z0-9+-]+:' /etc/rancher/{@distro}/config.yaml*",
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: 'Copy the file, correct the setting, and restart. no-deploy became disable; a CIS profile needs an etcd user and group on the host. After editing the unit, run systemctl daemon-reload first.',
        zh: '备份文件、改正配置后重启。no-deploy 已改为 disable；启用 CIS profile 需要主机上有 etcd 用户和组。改过 unit 文件的话，先执行 systemctl daemon-reload。',
      },
      run: '{@restartKubelet}',
      only: ['rke2', 'k3s'],
    },
  ],
  references: [
    'https://github.com/rancher/rke2/blob/master/pkg/cli/cmds/server.go',
    'https://github.com/rancher/rke2/blob/master/pkg/cli/cmds/profile_linux.go',
    'https://github.com/k3s-io/k3s/blob/master/pkg/clientaccess/token.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'Mar 02 08:15:11 edge-3 k3s[912]: time="2025-03-02T08:15:11Z" level=fatal msg="flag provided but not defined: -no-deploy"',
      facts: { flag: 'no-deploy' },
      command: '/etc/rancher/k3s/config.yaml',
    },
    {
      input:
        'Mar 02 08:15:11 edge-3 rke2[912]: time="2025-03-02T08:15:11Z" level=fatal msg="yaml: line 4: did not find expected key"',
      facts: { line: '4' },
    },
    {
      input:
        'level=fatal msg="cannot perform cluster-reset while server URL is set - remove server from configuration before resetting"',
    },
  ],
  ignore: ['flag provided but not defined: -listen'],
};
