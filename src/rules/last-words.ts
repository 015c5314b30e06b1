// What the rules that quote a program's last words say when those name something that it lacks.

export const LACK_EXPLAINED = [
  {
    en: 'The program cannot load {missingModule}. The image was built without it, or a volume is mounted over the folder that holds it.',
    zh: '程序加载不到 {missingModule}。要么构建镜像时没有把它打进去，要么有数据卷挂载到了它所在的目录上。',
    when: 'missingModule',
  },
  {
    en: 'The program needs the setting {missingSetting}, and was not given it.',
    zh: '程序需要配置项 {missingSetting}，但没有拿到。',
    when: 'missingSetting',
  },
] as const;

export const LACK_FIXED = [
  {
    where: 'cluster',
    why: {
      en: 'Build the image with {missingModule}, or go back to the last one that ran. If a volume covers its folder, mount that elsewhere.',
      zh: '重新构建包含 {missingModule} 的镜像，或回退到上一个能运行的镜像。如果是数据卷盖住了它的目录，请换一个挂载位置。',
    },
    when: 'missingModule',
  },
  {
    where: 'cluster',
    why: {
      en: "Add {missingSetting} to the container's env, or to the Secret or ConfigMap that its envFrom names. After a change to either of those, restart the pods.",
      zh: '把 {missingSetting} 加到容器的 env，或加到 envFrom 引用的 Secret 或 ConfigMap 里。修改后两者之后需要重启 Pod。',
    },
    when: 'missingSetting',
  },
] as const;
