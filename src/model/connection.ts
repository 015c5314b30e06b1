/** How a cluster was chosen. */
export interface Connection {
  kubeconfig?: string | undefined;
  context?: string | undefined;
  /** No context is known for it, so its commands get a word to replace. */
  lacksContext?: boolean | undefined;
}
