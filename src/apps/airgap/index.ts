// What `kubevet airgap` loads when it runs.

export { readAuthority, readSavedText } from '../fleet/given-files.js';
export { checkRegistry } from './check.js';
export { refuseToReplace, writeFiles } from './folder.js';
export { copyFileNames, copyFiles, copySteps } from './handover.js';
export { distinct, fullName, parsePlatform } from './image.js';
export { readImageLists } from './image-list.js';
export { planImages } from './plan.js';
export { renderCheck, renderPlan } from './present.js';
export { parseRegistry } from './registry-address.js';
export { downloadLists, parseCni, parseVersion } from './release.js';
export { settingFiles } from './settings.js';
export { PLAN_STEM, stepsOf } from './steps.js';
