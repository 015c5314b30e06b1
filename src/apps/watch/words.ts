import type { Language } from '../../text/language.js';

const en = {
  events: { watching: 'WATCHING', started: 'STARTED', ended: 'ENDED', stale: 'STALE', fresh: 'FRESH' },
  cluster: (context: string, server: string): string => `Context ${context} (${server}).`,
  node: (name: string): string => `Node ${name}.`,
  findings: (count: number): string => `Current findings: ${count}.`,
  since: (time: string): string => `first seen at ${time}`,
  causedBy: 'Caused by',
  details: (command: string): string => `For the evidence and what to do, run: ${command}`,
  unreachable: (detail: string): string => `The API server cannot be read (${detail}).`,
  lost: (names: readonly string[]): string => `Can no longer be read: ${names.join(', ')}.`,
  incomplete: (isCluster: boolean): string =>
    `Too little of the ${isCluster ? 'cluster' : 'node'} can be read to say whether it is healthy.`,
  bug: (detail: string): string => `A check failed, which is a bug in kubevet (${detail}). Please report it.`,
  metricsAt: (url: string): string => `Metrics are at ${url}`,
  watchDenied: 'RBAC does not allow "watch" on some kinds, so each check lists them. Grant it to spare the API server.',
  held: 'What cannot be checked is not counted as ended.',
  fresh: 'It can be read again, and the findings are up to date.',
};

const zh: typeof en = {
  events: { watching: '开始监控', started: '出现', ended: '结束', stale: '数据过时', fresh: '数据恢复' },
  cluster: (context, server) => `context ${context}（${server}）。`,
  node: (name) => `节点 ${name}。`,
  findings: (count) => `当前有 ${count} 项发现。`,
  since: (time) => `首次发现于 ${time}`,
  causedBy: '起因',
  details: (command) => `查看依据和处理办法：${command}`,
  unreachable: (detail) => `无法访问 API Server（${detail}）。`,
  lost: (names) => `以下内容现在读不到了：${names.join('、')}。`,
  incomplete: (isCluster) => `能读到的内容太少，无法判断${isCluster ? '集群' : '节点'}是否正常。`,
  bug: (detail) => `检查失败，这是 kubevet 自身的错误（${detail}），请反馈给我们。`,
  metricsAt: (url) => `指标地址：${url}`,
  watchDenied: 'RBAC 不允许 watch 部分资源，因此每次检查都会重新 list。授予 watch 权限可以减轻 API Server 的压力。',
  held: '无法核实的问题不会被记为已结束。',
  fresh: '已恢复读取，当前结果是最新的。',
};

export const WATCH_WORDS: Record<Language, typeof en> = { en, zh };
