import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { isKind, type KubeObject, type Pod } from '../objects/object-types.js';
import type { State } from '../state.js';
import { partsOf, podsOf } from './owners.js';
import type { Workload } from './selectors.js';

export interface Revision {
  number: number;
  /** Its ReplicaSet or ControllerRevision. */
  object: KubeObject;
  template: PodTemplateSpec;
  pods: Pod[];
}

/** Newest first. */
export function revisionsOf(workload: Workload, state: State): Revision[] {
  const revisions = partsOf(workload, state).flatMap((object): Revision | [] => {
    const { name, annotations } = object.metadata;
    if (isKind(object, 'ReplicaSet') && object.spec?.template) {
      const number = Number(annotations?.['deployment.kubernetes.io/revision']);
      return { number, object, template: object.spec.template, pods: podsOf(object, state) };
    }
    if (!isKind(object, 'ControllerRevision') || !object.data?.spec?.template) return [];
    // A StatefulSet's pods carry the revision's name, and a DaemonSet's only its end.
    const pods = podsOf(workload, state).filter(({ metadata }) =>
      `-${name}`.endsWith(`-${metadata.labels?.['controller-revision-hash']}`),
    );
    return { number: object.revision ?? 0, object, template: object.data.spec.template, pods };
  });
  return revisions.filter(({ number }) => number > 0).sort((a, b) => b.number - a.number);
}

/** The tool that writes this workload, and would write a manual change back. */
export function managerOf({
  metadata: { annotations = {}, labels = {}, ownerReferences },
}: KubeObject): string | undefined {
  if (annotations['argocd.argoproj.io/tracking-id'] || labels['argocd.argoproj.io/instance']) return 'Argo CD';
  if (labels['kustomize.toolkit.fluxcd.io/name'] || labels['helm.toolkit.fluxcd.io/name']) return 'Flux';
  if (annotations['objectset.rio.cattle.io/id'] !== undefined) return 'Rancher';
  if (annotations['meta.helm.sh/release-name']) return 'Helm';
  return ownerReferences?.find(({ controller }) => controller)?.kind;
}
