import type { ListOptions, Resource } from '../../sources/cluster/resources.js';

/** The objects of one kind that the checks ask for. */
export interface List extends ListOptions {
  resource: Resource;
}
