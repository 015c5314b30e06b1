import { releasesThatAre } from '../../model/cluster/helm-releases.js';
import { defineRule, type Examples } from '../rule.js';
import { saveThen } from '../shell.js';

export default defineRule({
  id: 'helm/no-deployed-release',
  kind: 'cause',
  messages: ['has no deployed releases'],
  details: ['"{release}" has no deployed'],
  needs: ['ConfigMap', 'Namespace', 'Secret'],
  inspect: (state) => releasesThatAre('uninstalling', state),
  identity: ['release', 'namespace'],
  secondHand: true,
  title: {
    en: 'A Helm release[[ ({release})]] has no successful revision to upgrade',
    zh: 'Helm release[[ {release}]] 没有可供升级的成功版本',
  },
  explanation: [
    {
      en: 'Helm upgrades from the last deployed revision, and {release|this release} has none: its first install failed, or an uninstall did not finish. The same message appears when the name or namespace is wrong and --install is not given.',
      zh: 'Helm 要基于最后一个 deployed 的版本来升级，而该 release[[（{release}）]]没有这样的版本：首次安装失败了，或卸载没有完成。名称或命名空间写错且没加 --install 时，也是这条报错。',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: {
        en: 'Show its revisions, and why the first failed. "Not found" means the wrong name or namespace.',
        zh: '查看各个版本及首次失败的原因。提示 not found 说明名称或命名空间不对。',
      },
      run: 'helm history {release} -n {namespace}',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Fix that first failure. Then, only if the release never held data that you need, uninstall it, which deletes its resources and claims, and install again.',
        zh: '先解决首次安装失败的原因。然后，仅当该 release 没有需要保留的数据时，卸载它（会删除其资源和 PVC）再重新安装。',
      },
      run: 'helm uninstall {release} -n {namespace}',
    },
    {
      where: 'cluster',
      why: {
        en: "If it is in use, back up and remove only Helm's records; helm upgrade --install then takes the resources over again. Helm can then no longer roll back to an earlier revision.",
        zh: '如果它正在使用中，只备份并删除 Helm 的记录，之后 helm upgrade --install 会重新接管这些资源。此后 Helm 无法再回滚到以前的版本。',
      },
      run: saveThen('delete', 'secret -n {namespace} -l owner=helm,name={release}', 'release-records'),
    },
  ],
  references: ['https://github.com/helm/helm/blob/main/pkg/storage/driver/driver.go'],
});

export const examples: Examples = {
  match: [
    {
      input: 'Error: UPGRADE FAILED: "store" has no deployed releases',
      facts: { release: 'store' },
      command: 'helm history store',
    },
  ],
  ignore: ['Release "store" does not exist. Installing it now.'],
};
