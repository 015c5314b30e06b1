import { ApiClient, type ClientOptions } from './client.js';
import { type KubeconfigOptions, loadKubeconfig } from './kubeconfig.js';
import { targetOf } from './target.js';

export interface ConnectOptions extends KubeconfigOptions, ClientOptions {
  /** By default, the kubeconfig's current one. */
  context?: string | undefined;
}

/** A client for the cluster that kubectl would speak to. Nothing is sent until it is used. */
export const connect = (options: ConnectOptions = {}): ApiClient =>
  new ApiClient(targetOf(loadKubeconfig(options), options.context, options.env), options);
