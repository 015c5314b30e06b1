import { releasesThatAre } from '../../model/cluster/helm-releases.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'helm/release-failed',
  kind: 'risk',
  messages: [{ match: 'STATUS: failed', near: ['NAME: {release} LAST DEPLOYED:'], weak: true }],
  needs: ['ConfigMap', 'Namespace', 'Secret'],
  inspect: (state) => releasesThatAre('failed', state),
  identity: ['release', 'namespace'],
  secondHand: true,
  title: {
    en: 'The last change to a Helm release[[ ({release})]] failed',
    zh: 'Helm release[[（{release}）]]最近一次变更失败了',
  },
  explanation: [
    {
      en: 'Helm does not undo a failed install or upgrade unless it is told to, so some of the resources may be new and some old.',
      zh: '除非特别指定，Helm 不会撤销失败的安装或升级，所以这些资源可能一部分是新的、一部分还是旧的。',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: { en: 'The description of the last revision says why it failed.', zh: '最后一个版本的描述里写着失败原因。' },
      run: 'helm history {release} -n {namespace}',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: "Fix that and upgrade again, or go back to the revision that was deployed. A rollback undoes the later revisions' changes, but not what they did to data.",
        zh: '解决之后重新升级，或者回滚到之前部署成功的版本。回滚会撤销之后各版本的更改，但不会还原它们对数据的改动。',
      },
      run: 'helm rollback {release} {GOOD_REVISION} -n {namespace}',
    },
  ],
  references: ['https://github.com/helm/helm/blob/main/pkg/action/upgrade.go'],
});

export const examples: Examples = {
  match: [
    {
      input: 'NAME: cart\nLAST DEPLOYED: Sun Mar  2 08:14:07 2025\nNAMESPACE: shop\nSTATUS: failed\nREVISION: 4',
      facts: { release: 'cart' },
      command: 'helm history cart',
    },
  ],
  ignore: ['NAME: cart\nLAST DEPLOYED: Sun Mar  2 08:14:07 2025\nNAMESPACE: shop\nSTATUS: deployed'],
};
