import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'etcd/request-too-large',
  kind: 'cause',
  messages: [
    'etcdserver: request is too large',
    'Request entity too large: limit is {limit:int}',
    { match: 'trying to send message larger than max', with: ['2097152'] },
    { match: 'metadata.annotations: Too long', facts: { part: 'annotations' } },
    'Too long: <must have at most|may not be more than> 1048576',
    'Error from server (RequestEntityTooLarge)',
  ],
  beats: ['api/manifest-invalid'],
  details: ['<must have at most|may not be more than> {limit:int}', 'The {kind} "{name}" is invalid'],
  title: { en: 'An object[[ ({name})]] is too large to store', zh: '对象[[ {name} ]]太大，无法保存' },
  explanation: [
    {
      en: "etcd takes about 1.5 MiB in one request, and a ConfigMap or Secret holds 1 MiB. This object exceeds its limit[[ of {limit} bytes]] and was not saved. With Helm, it is usually the release's Secret, which holds every file in the chart's folder.",
      zh: 'etcd 单次请求上限约为 1.5 MiB，ConfigMap 和 Secret 上限为 1 MiB。该对象超出了限制[[（{limit} 字节）]]，没有保存成功。使用 Helm 时，超限的通常是 release 的 Secret，它包含 chart 目录下的所有文件。',
      when: '!part',
    },
    {
      en: 'kubectl apply copies the whole object into an annotation, and annotations may total 256 KiB. Large CRDs and dashboards exceed that, although the object itself would fit.',
      zh: 'kubectl apply 会把整个对象复制到一条注解里，而注解总量上限是 256 KiB。较大的 CRD 和仪表盘会超出这个限制，尽管对象本身存得下。',
      when: 'part',
    },
  ],
  check: [
    {
      where: 'client',
      why: {
        en: "In the manifests' or chart's folder, find the large files.",
        zh: '在清单或 chart 目录下找出大文件。',
      },
      run: 'find . -type f -size +200k',
    },
  ],
  fix: [
    {
      where: 'client',
      why: {
        en: 'Apply on the server side, which needs no such annotation. In Argo CD, set ServerSideApply=true.',
        zh: '改用服务端 apply，它不需要这条注解。Argo CD 中设置 ServerSideApply=true。',
      },
      run: 'kubectl apply --server-side -f {MANIFEST_FILE}',
      when: 'part',
    },
    {
      where: 'client',
      why: {
        en: 'Split the object, or put the data in a volume or an image. For a chart, list stray files in .helmignore.',
        zh: '拆分对象，或把数据放进存储卷或镜像。如果是 chart，把无关文件写进 .helmignore。',
      },
      when: '!part',
    },
  ],
  references: [
    'https://github.com/etcd-io/etcd/blob/main/api/v3rpc/rpctypes/error.go',
    'https://github.com/kubernetes/apiserver/blob/master/pkg/endpoints/handlers/rest.go',
  ],
});

export const examples: Examples = {
  match: [
    {
      input:
        'The CustomResourceDefinition "carts.example.com" is invalid: metadata.annotations: Too long: must have at most 262144 bytes',
      facts: { part: 'annotations', limit: '262144' },
      command: '--server-side',
    },
    { input: 'Error from server: etcdserver: request is too large' },
  ],
  ignore: ['The Service "cart" is invalid: metadata.name: Too long: must have at most 63 bytes'],
};
