// What `kubevet watch` loads when it runs.
export { listenAddressOf, serve, urlOf } from './exporter.js';
export { Monitor } from './monitor.js';
export { renderNotice } from './notice-text.js';
export { PACE } from './pace.js';
export { WatchedCluster } from './watched-cluster.js';
export { watchedNode } from './watched-node.js';
export { WATCH_WORDS } from './words.js';
