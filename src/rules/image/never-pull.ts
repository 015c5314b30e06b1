import { isImageShown } from '../../model/host/answers.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'image/never-pull',
  kind: 'cause',
  messages: ['ErrImageNeverPull', 'is not present with pull policy of Never'],
  details: ['Container image {image} is not present'],
  explains: { dependency: ['network/service-without-endpoints'], pod: ['effect/image-unavailable'] },
  likelyCauses: ['node/disk-full'],
  perOwner: true,
  needs: ['hosts'],
  isOver: ({ host, facts }) => isImageShown(host, facts.image),
  title: {
    en: '{image|The image} is not on the node, and its pull policy is Never',
    zh: '节点上没有镜像[[ {image}]]，而拉取策略是 Never',
  },
  explanation: [
    {
      en: "With imagePullPolicy: Never the image must already be in the runtime of {node|the pod's node}. An image built with Docker is not: containerd keeps its own store, as do kind and minikube. The kubelet also deletes unused images when the disk fills.",
      zh: 'imagePullPolicy: Never 要求镜像已经存在于 Pod 所在节点[[ {node} ]]的运行时中。用 Docker 构建的镜像不算：containerd 有自己的镜像存储，kind 和 minikube 也是。磁盘快满时，kubelet 还会清理未使用的镜像。',
    },
  ],
  check: [
    {
      where: 'node',
      why: {
        en: 'The name and tag must be in this list. A name without a host stands for docker.io/library/NAME.',
        zh: '镜像名和标签必须出现在这个列表里。不带仓库地址的名字相当于 docker.io/library/名字。',
      },
      run: { rke1: 'docker images', other: '{@crictl} images' },
    },
  ],
  fix: [
    {
      where: 'node',
      why: {
        en: 'Save the image as image.tar with docker save, and import it on every node that may run the pod.',
        zh: '用 docker save 把镜像导出为 image.tar，再导入到每个可能运行该 Pod 的节点。',
      },
      run: { rke1: 'docker load -i image.tar', other: '{@ctr} images import image.tar' },
    },
  ],
  references: ['https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/images/image_manager.go'],
});

export const examples: Examples = {
  match: [
    {
      input: 'Warning ErrImageNeverPull 1m kubelet Container image "cart:dev" is not present with pull policy of Never',
      facts: { image: 'cart:dev' },
      command: 'k3s ctr -n k8s.io images import',
      distro: 'k3s',
    },
  ],
  ignore: ['    imagePullPolicy: Never'],
};
