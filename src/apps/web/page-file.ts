import { readFileSync } from 'node:fs';

/** The built page, which lies beside the bundle. The single executable replaces this module with the page itself. */
export const readPage = (): string => readFileSync(new URL('./kubevet.html', import.meta.url), 'utf8');
