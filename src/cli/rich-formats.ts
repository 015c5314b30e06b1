// Built into a file of its own, so that no other format pays for parsing it. See scripts/bundles.mjs.
export { sarifOf } from '../report/sarif.js';
