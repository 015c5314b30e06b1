import type * as Core from 'kubernetes-types/core/v1.js';
import { type Field, fieldOf, linesIn, pairsIn, valueIn } from './fields.js';
import { booleanOf, numberOf, numbersIn, portOf, timeOf } from './values.js';

function handlerOf(action: string): Core.Probe {
  const [, command] = /^exec \[(.*)\]$/.exec(action) ?? [];
  // Where one word of the command ends and the next begins is not shown.
  if (command !== undefined) return { exec: { command: command.split(' ') } };
  const [, scheme, host, port = '', path] = /^http-get (https?):\/\/([^/]*):([\w-]+)(\S*)$/.exec(action) ?? [];
  if (scheme) return { httpGet: { scheme: scheme.toUpperCase(), host: host || undefined, port: portOf(port), path } };
  const [, socketHost, socket] = /^tcp-socket (\S*):([\w-]+)$/.exec(action) ?? [];
  if (socket) return { tcpSocket: { host: socketHost || undefined, port: portOf(socket) } };
  const [, grpc, service] = /^grpc <pod>:(\d+) ?(\S*)$/.exec(action) ?? [];
  return grpc ? { grpc: { port: Number(grpc), service } } : {};
}

function probeOf(container: Field, key: string): Core.Probe | undefined {
  const text = linesIn(container, key)?.join(' ');
  if (text === undefined) return undefined;
  const [initialDelaySeconds, timeoutSeconds, periodSeconds, successThreshold, failureThreshold] = numbersIn(
    text,
    /delay=(\d+)s timeout=(\d+)s period=(\d+)s #?success(?:Threshold)?=(\d+) #?failure(?:Threshold)?=(\d+)/,
  );
  const handler = handlerOf(text.slice(0, text.lastIndexOf(' delay=')).trim());
  return { ...handler, initialDelaySeconds, timeoutSeconds, periodSeconds, successThreshold, failureThreshold };
}

function variableOf({ key: name, value }: Field): Core.EnvVar {
  const [, key = '', from, source, optional] =
    /^<set to the key '([^']*)' (in secret|of config map) '([^']*)'>\s+Optional: (\w+)/.exec(value) ?? [];
  const reference = { key, name: source, optional: booleanOf(optional) };
  if (from)
    return { name, valueFrom: from === 'in secret' ? { secretKeyRef: reference } : { configMapKeyRef: reference } };
  const [, fieldPath, resource] = /\((?:v1:([^()\s]+)|((?:limits|requests)\.[\w-]+))\)$/.exec(value) ?? [];
  if (fieldPath) return { name, valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath } } };
  return resource ? { name, valueFrom: { resourceFieldRef: { resource } } } : { name, value };
}

function sourceOf(line: string): Core.EnvFromSource | [] {
  const [, name, kind, prefix, optional] =
    /^(\S+)\s+(ConfigMap|Secret)(?: with prefix '([^']*)')?\s+Optional: (\w+)/.exec(line) ?? [];
  const reference = { name, optional: booleanOf(optional) };
  return name ? { prefix, ...(kind === 'Secret' ? { secretRef: reference } : { configMapRef: reference }) } : [];
}

function mountOf(line: string): Core.VolumeMount | [] {
  const [, mountPath, name, mode, subPath] = /^(.+) from (\S+) \((r[ow])(?:,path="(.*)")?\)$/.exec(line) ?? [];
  return mountPath && name ? { mountPath, name, readOnly: mode === 'ro', subPath } : [];
}

function portsOf(container: Field): Core.ContainerPort[] | undefined {
  const listed = (...keys: string[]): RegExpExecArray[] | undefined => {
    const text = valueIn(container, ...keys);
    return text === undefined ? undefined : [...text.matchAll(/\b(\d{1,5})\/(TCP|UDP|SCTP)(?: \(([\w-]+)\))?/g)];
  };
  const onHost = listed('Host Port', 'Host Ports');
  // Only kubectl 1.34 and later show a port's name.
  return listed('Port', 'Ports')?.map(([, port, protocol, name], i) => ({
    containerPort: Number(port),
    protocol,
    name,
    hostPort: Number(onHost?.[i]?.[1]) || undefined,
  }));
}

const MOST_CONTAINERS = 100;

function containersUnder(section: Field | undefined): Field[] {
  const all = section?.children.filter((one) => /^[a-z0-9-]+$/.test(one.key) && !one.value && one.children.length);
  return all && all.length <= MOST_CONTAINERS ? all : [];
}

export function containersIn(section: Field | undefined): Core.Container[] | undefined {
  const containers = containersUnder(section).map((container) => ({
    name: container.key,
    image: valueIn(container, 'Image'),
    ports: portsOf(container),
    command: linesIn(container, 'Command'),
    args: linesIn(container, 'Args'),
    resources: { limits: pairsIn(container, 'Limits'), requests: pairsIn(container, 'Requests') },
    livenessProbe: probeOf(container, 'Liveness'),
    readinessProbe: probeOf(container, 'Readiness'),
    startupProbe: probeOf(container, 'Startup'),
    envFrom: linesIn(container, 'Environment Variables from')?.flatMap(sourceOf),
    env: fieldOf(container, 'Environment')
      ?.children.filter(({ key }) => /^[\w.-]+$/.test(key))
      .map(variableOf),
    volumeMounts: linesIn(container, 'Mounts')?.flatMap(mountOf),
  }));
  return containers.length ? containers : undefined;
}

function stateOf(field: Field | undefined): Core.ContainerState | undefined {
  const reason = valueIn(field, 'Reason');
  const startedAt = timeOf(valueIn(field, 'Started'));
  if (field?.value === 'Running') return { running: { startedAt } };
  if (field?.value === 'Waiting') return { waiting: { reason } };
  const exitCode = Number(valueIn(field, 'Exit Code') || Number.NaN);
  if (field?.value !== 'Terminated' || !Number.isInteger(exitCode)) return undefined;
  const message = linesIn(field, 'Message')?.join('\n');
  return { terminated: { reason, message, exitCode, startedAt, finishedAt: timeOf(valueIn(field, 'Finished')) } };
}

/** With a line lost between them, the fields of two containers or two states would read as one's. */
const hasRepeats = ({ children }: Field): boolean => {
  const keys = children.flatMap(({ key }) => key || []);
  return new Set(keys).size < keys.length;
};

/** The statuses that are shown from `State:` to `Restart Count:`. */
export function statusesIn(section: Field | undefined): Core.ContainerStatus[] | undefined {
  const statuses = containersUnder(section).flatMap((container) => {
    const [now, before] = [fieldOf(container, 'State'), fieldOf(container, 'Last State')];
    const state = stateOf(now);
    const ready = booleanOf(valueIn(container, 'Ready'));
    const restartCount = numberOf(valueIn(container, 'Restart Count'));
    if (!now || !state || ready === undefined || restartCount === undefined) return [];
    if (hasRepeats(container) || hasRepeats(now)) return [];
    const [image = '', imageID = '', containerID] = ['Image', 'Image ID', 'Container ID'].map((key) =>
      valueIn(container, key),
    );
    return { name: container.key, image, imageID, containerID, state, lastState: stateOf(before), ready, restartCount };
  });
  return statuses.length ? statuses : undefined;
}
