import { asYaml, type Files } from './handover.js';
import type { Plan } from './plan.js';
import { baseOf, type RegistryAddress } from './registry-address.js';

export interface RegistryUse {
  address: RegistryAddress;
  /** Its password is never written. */
  username: string | undefined;
  /** Its private CA, as PEM. */
  authority: string | undefined;
}

export const AUTH_SECRET = 'registry-login';
export const distroOf = ({ rke2 }: Plan): string => (rke2 ? 'rke2' : 'k3s');

/** RKE2 takes only a host and a port here. With a prefix, images keep their names and a mirror rewrites them. */
export const defaultRegistryOf = ({ host, prefix }: RegistryAddress): string | undefined => (prefix ? undefined : host);

export const rewriteOf = ({ prefix }: RegistryAddress): [pattern: string, replacement: string] => [
  '^(.+)$',
  `${prefix}/$1`,
];

/** The registries whose pulls go to ours. Its own name needs a mirror only to be spoken to without TLS. */
export const mirroredHosts = ({ images }: Plan, address: RegistryAddress): string[] => [
  ...new Set([
    ...images.map(({ host }) => host).filter((host) => host !== address.host),
    ...(address.isPlain ? [address.host] : []),
  ]),
];

function mirrorsOf(plan: Plan, address: RegistryAddress): object {
  const rewrite = Object.fromEntries([rewriteOf(address)]);
  const mirrorOf = (host: string): object => ({
    endpoint: [address.origin],
    ...(address.prefix && host !== address.host && { rewrite }),
  });
  return Object.fromEntries(mirroredHosts(plan, address).map((host) => [host, mirrorOf(host)]));
}

/** What nodes, Rancher's chart and a provisioned cluster need in order to pull from the registry. */
export function settingFiles(plan: Plan, { address, username, authority }: RegistryUse): Files {
  const mirrors = mirrorsOf(plan, address);
  const registries = (config: object): object => ({
    mirrors,
    ...((username || authority) && { configs: { [address.host]: config } }),
  });
  const onNodes = {
    'registries.yaml': asYaml(
      registries({
        ...(username && { auth: { username, password: 'PASSWORD' } }),
        ...(authority && { tls: { ca_file: `/etc/rancher/${distroOf(plan)}/registry-ca.pem` } }),
      }),
    ),
    ...(authority && { 'registry-ca.pem': authority }),
  };
  if (!plan.rancher) return onNodes;
  const systemDefaultRegistry = defaultRegistryOf(address);
  const rkeConfig = {
    ...(plan.rke2 && { machineGlobalConfig: { cni: plan.cni.join() || 'none' } }),
    ...(systemDefaultRegistry && {
      machineSelectorConfig: [{ config: { 'system-default-registry': systemDefaultRegistry } }],
    }),
    registries: registries({
      ...(username && { authConfigSecretName: AUTH_SECRET }),
      ...(authority && { caBundle: btoa(authority) }),
    }),
  };
  return {
    ...onNodes,
    'rancher-values.yaml': asYaml({
      ...(systemDefaultRegistry && { rancherImage: `${baseOf(address)}/rancher/rancher`, systemDefaultRegistry }),
      useBundledSystemChart: true,
    }),
    'cluster-settings.yaml': asYaml({ spec: { kubernetesVersion: plan.rke2 ?? plan.k3s, rkeConfig } }),
  };
}
