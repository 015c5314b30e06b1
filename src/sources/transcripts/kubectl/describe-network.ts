import type * as Networking from 'kubernetes-types/networking/v1.js';
import { type Field, fieldOf, linesIn, valueIn } from './fields.js';
import { type Part, readyEndpointsOf, sliceOfService } from './shape.js';
import { balancerOf, booleanOf, labelsOf, listOf, numberOf, oneOf, portOf, selectorOf, textOf } from './values.js';

export const SERVICE_TYPES = 'ClusterIP NodePort LoadBalancer ExternalName';

/** `Port:`, `TargetPort:`, `NodePort:` and `Endpoints:` come once for each port. */
function portsIn({ children }: Field) {
  const ports: { name?: string; port?: number; protocol?: string; targetPort?: number | string; nodePort?: number }[] =
    [];
  for (const { key, value } of children.filter((field) => field.key.endsWith('Port'))) {
    const [, name, number, protocol] = /^(?:(\S+)\s+)?([\w-]+)\/(\w+)$/.exec(value) ?? [];
    const last = ports.at(-1);
    if (!number) continue;
    if (key === 'Port') ports.push({ name: textOf(name) || undefined, port: numberOf(number), protocol });
    else if (last && key === 'TargetPort') last.targetPort ??= portOf(number);
    else if (last && key === 'NodePort') last.nodePort ??= numberOf(number);
  }
  return ports;
}

export function describedService(description: Field): [Part<'Service'>, ...Part<'EndpointSlice'>[]] {
  const isWhole = fieldOf(description, 'Session Affinity') !== undefined;
  const ports = isWhole ? portsIn(description) : undefined;
  const service = {
    spec: {
      selector: labelsOf(valueIn(description, 'Selector')),
      type: oneOf(valueIn(description, 'Type'), SERVICE_TYPES),
      clusterIP: valueIn(description, 'IP'),
      externalIPs: listOf(valueIn(description, 'External IPs')),
      externalName: valueIn(description, 'External Name'),
      externalTrafficPolicy: valueIn(description, 'External Traffic Policy'),
      internalTrafficPolicy: valueIn(description, 'Internal Traffic Policy'),
      ports,
    },
    status: {
      loadBalancer: balancerOf(
        listOf(valueIn(description, 'LoadBalancer Ingress')?.replace(/\(\w+\)/g, '') ?? (isWhole ? '' : undefined)),
      ),
    },
  };
  const lists = description.children.flatMap(({ key, value }) => (key === 'Endpoints' ? value : []));
  const ofPorts = lists.map(readyEndpointsOf);
  const endpoints =
    ofPorts.find((some) => some?.length) ??
    (ports?.length === lists.length && ofPorts.every(Boolean) ? ofPorts[0] : undefined);
  // An address without a port is a pod's that has no port of the name that is asked for.
  const isPortless = endpoints?.length && lists.every((list) => /^[\d.]+(?:[, ]|$)/.test(list));
  return endpoints
    ? [service, sliceOfService(valueIn(description, 'Name'), { endpoints, ports: isPortless ? [] : undefined })]
    : [service];
}

function portsUnder(parent: Field | undefined) {
  return linesIn(parent, 'Ports')?.flatMap((line) => {
    const [, name, port, protocol] = /^(\S+)\s+(\d+)\s+(TCP|UDP|SCTP)$/.exec(line) ?? [];
    return port ? { name: textOf(name), port: Number(port), protocol } : [];
  });
}

export function describedEndpoints(description: Field): Part<'EndpointSlice'> {
  const subsets = fieldOf(description, 'Subsets');
  const listed = (key: string, ready: boolean) =>
    (subsets?.children ?? [])
      .flatMap((field) => (field.key === key ? (listOf(field.value) ?? []) : []))
      .map((address) => ({ addresses: [address], conditions: { ready } }));
  const isShown = fieldOf(subsets, 'Addresses') ?? (!subsets?.children.length && fieldOf(description, 'Events'));
  return sliceOfService(valueIn(description, 'Name'), {
    endpoints: isShown ? [...listed('Addresses', true), ...listed('NotReadyAddresses', false)] : undefined,
    ports:
      subsets?.children.filter(({ key }) => key === 'Ports').length === 1 && portsUnder(subsets)?.length
        ? portsUnder(subsets)
        : undefined,
  });
}

export function describedSlice(description: Field): Part<'EndpointSlice'> {
  const section = fieldOf(description, 'Endpoints');
  const endpoints = section?.children.map((endpoint) => {
    const [kind, name] = valueIn(endpoint, 'TargetRef')?.split('/') ?? [];
    return {
      addresses: listOf(endpoint.value),
      conditions: { ready: booleanOf(valueIn(fieldOf(endpoint, 'Conditions'), 'Ready')) },
      targetRef: name ? { kind, name } : undefined,
      nodeName: textOf(valueIn(endpoint, 'NodeName')),
    };
  });
  const ports = portsUnder(description);
  return {
    addressType: valueIn(description, 'AddressType'),
    ports: ports?.length || valueIn(description, 'Ports') ? ports : undefined,
    endpoints: fieldOf(description, 'Events') && (endpoints?.length || section?.value) ? endpoints : undefined,
  };
}

function backendOf(text = ''): Networking.IngressBackend | undefined {
  const [, name, port = ''] = /^([a-z0-9-]+):([\w-]+)(?: \(|$)/.exec(text) ?? [];
  return name ? { service: { name, port: numberOf(port) ? { number: Number(port) } : { name: port } } } : undefined;
}

export function describedIngress(description: Field): Part<'Ingress'> {
  // Before 1.23, kubectl shows this where there is no default backend.
  const fallback = valueIn(description, 'Default backend')?.replace(/^default-http-backend:80.*/, '');
  const rules: {
    host: string | undefined;
    http: { paths: { path?: string; backend: Networking.IngressBackend }[] };
  }[] = [];
  for (const line of linesIn(description, 'Rules') ?? []) {
    const [, path, rest] = /^(?:(\/\S*)\s+)?(.*)/.exec(line) ?? [];
    const backend = backendOf(rest);
    if (backend) rules.at(-1)?.http.paths.push({ path, backend });
    else if (/^[a-z0-9*][a-z0-9.*-]*$/.test(line))
      rules.push({ host: line === '*' ? undefined : line, http: { paths: [] } });
  }
  return {
    spec: {
      ingressClassName: textOf(valueIn(description, 'Ingress Class')),
      defaultBackend: backendOf(fallback),
      tls: linesIn(description, 'TLS')?.flatMap((line) => {
        const [, secretName, hosts] = /^(?:(\S+) terminates|SNI routes) ?(.*)/.exec(line) ?? [];
        return hosts === undefined ? [] : { secretName, hosts: listOf(hosts) };
      }),
      rules: fieldOf(description, 'Rules') && rules,
    },
    status: { loadBalancer: balancerOf(listOf(valueIn(description, 'Address'))) },
  };
}

function peerOf(peer: Field): Networking.NetworkPolicyPeer {
  const block = fieldOf(peer, 'IPBlock');
  return {
    namespaceSelector: selectorOf(valueIn(peer, 'NamespaceSelector')),
    podSelector: selectorOf(valueIn(peer, 'PodSelector')),
    ipBlock: block && { cidr: valueIn(block, 'CIDR') ?? '', except: listOf(valueIn(block, 'Except')) },
  };
}

/** A line of dashes parts two rules. A rule without ports or without peers allows all. */
function policyRulesIn(section: Field | undefined) {
  if (!section?.children.length) return undefined;
  const rules: Field[][] = section.children[0]?.text.startsWith('<none>') ? [] : [[]];
  for (const field of section.children) {
    if (field.text.startsWith('---')) rules.push([]);
    else if (!field.value.startsWith('<any>')) rules.at(-1)?.push(field);
  }
  return rules.map((fields) => ({
    ports: fields.flatMap(({ key, value }) => {
      const [, first, last, named = '', protocol] = /^(?:(\d+)-(\d+)|(\S+))\/(\w+)$/.exec(value) ?? [];
      const port = textOf(first ?? named);
      return key.startsWith('To Port') && protocol
        ? { port: port ? portOf(port) : undefined, endPort: numberOf(last), protocol }
        : [];
    }),
    peers: fields.filter(({ key }) => key === 'From' || key === 'To').map(peerOf),
  }));
}

export function describedPolicy(description: Field): Part<'NetworkPolicy'> {
  const spec = fieldOf(description, 'Spec');
  // It comes last, so with it all the rules are there.
  const policyTypes = listOf(valueIn(spec, 'Policy Types'));
  const rulesFor = (way: string) => policyTypes && policyRulesIn(fieldOf(spec, `Allowing ${way} traffic`));
  return {
    spec: {
      podSelector: selectorOf(valueIn(spec, 'PodSelector')),
      policyTypes,
      ingress: rulesFor('ingress')?.map(({ ports, peers }) => ({ ports, from: peers })),
      egress: rulesFor('egress')?.map(({ ports, peers }) => ({ ports, to: peers })),
    },
  };
}
