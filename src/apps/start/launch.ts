#!/usr/bin/env node
import { load } from './loader.js';

export { cacheOf, chunks } from './loader.js';

load('./main.js');
