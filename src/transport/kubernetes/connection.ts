import { resolve } from 'node:path';
import type { Connection } from '../../model/connection.js';

/** The file gets its full path, because another folder may hold another cluster's under the same name. */
export const connectionOf = ({ kubeconfig, context }: Connection): Connection => ({
  kubeconfig: kubeconfig && resolve(kubeconfig),
  context,
});
