import { conditionOf } from '../../model/objects/object-types.js';
import { pathOf } from '../../sources/cluster/resources.js';
import type { Reason } from '../../text/input-error.js';
import {
  changedSincePlan,
  changedSinceRepair,
  contentOf,
  fingerprintOf,
  labelOf,
  pathTo,
  readNamed,
  readObject,
  readUnchanged,
  type Seen,
  type WholeObject,
  writeOver,
} from '../objects.js';
import { Changed } from '../run/halt.js';
import type { StepBase, StepKind } from './kind.js';

export interface DeleteObject extends StepBase {
  kind: 'delete-object';
  object: Seen;
  /** What goes with it. */
  diff?: string | undefined;
  /** Why it is not to be created again, as with a pod that its controller replaces. */
  lost?: Reason | undefined;
  /** Deletes what it owns too. Unasked, the API leaves a Job's pods running. */
  cascades?: boolean | undefined;
}

/** A pod is deleted only because it fails. One that has become ready is left for its controller to replace. */
const isReadyPod = (object: WholeObject): boolean =>
  object.kind === 'Pod' && conditionOf(object, 'Ready')?.status === 'True';

export const deleteObject: StepKind<DeleteObject, WholeObject> = {
  name: 'delete-object',
  scope: 'cluster',
  describe: ({ object, diff, lost }) => ({
    text: { en: `Delete ${labelOf(object)}`, zh: `删除 ${labelOf(object)}` },
    diff,
    lost,
  }),
  async isDone({ object }, { site }) {
    const found = await readObject(object, site);
    return !found || found.metadata.deletionTimestamp !== undefined || isReadyPod(found);
  },
  // Whoever issues a Secret anew has to be restarted for it.
  needsFinishing: ({ object }) => object.resource.kind === 'Secret',
  backUp: ({ object }, { site }) => readUnchanged(object, site),
  async apply({ object, cascades }, { site }) {
    const read = async (): Promise<WholeObject> => {
      const found = await readUnchanged(object, site);
      if (isReadyPod(found)) throw new Changed(changedSincePlan(labelOf(object)));
      return found;
    };
    // The server ignores options in the query of a DELETE that has a body, `dryRun` included: they all go in the body.
    await writeOver(
      read,
      ({ metadata: { uid, resourceVersion } }) => ({
        method: 'DELETE',
        path: pathTo(object),
        body: {
          apiVersion: 'v1',
          kind: 'DeleteOptions',
          preconditions: { uid, resourceVersion },
          ...(cascades && { propagationPolicy: 'Background' }),
        },
      }),
      site,
    );
  },
  undoing: ({ object, lost }) =>
    lost
      ? undefined
      : {
          how: 'restore',
          text: { en: `Create ${labelOf(object)} again`, zh: `重新创建 ${labelOf(object)}` },
          targets: [labelOf(object)],
          async whatIsThere(_, { site }) {
            const found = await readNamed(object, site);
            if (!found) return 'ours';
            const isOriginal = found.metadata.uid === object.uid || fingerprintOf(found) === object.fingerprint;
            return isOriginal && !found.metadata.deletionTimestamp ? 'original' : changedSinceRepair(labelOf(object));
          },
          async restore(_, { site, backup }) {
            const path = pathOf(object.resource, object.namespace);
            await site.client.send({
              method: 'POST',
              path,
              query: { fieldManager: 'kubevet' },
              body: contentOf(backup),
            });
          },
        },
};
