import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

export const PAGE = pathToFileURL(resolve('dist/kubevet.html')).href;

export const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium']).toString().trim(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  });

/** Opens `url` in a fresh profile. `trouble` collects every other request, and every error or breach of the policy. */
export async function visit(browser, url = PAGE, options = {}) {
  const context = await browser.newContext({
    locale: 'en-US',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  const page = await context.newPage();
  const trouble = [];
  page.setDefaultTimeout(20_000);
  context.on(
    'request',
    (request) => request.url() === url || /^(?:blob|data):/.test(request.url()) || trouble.push(request.url()),
  );
  page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(String(error)));
  await page.goto(url);
  return { page, trouble };
}

/** All the text of the diagnosis, folded or not. */
export const reportText = (page) =>
  page
    .locator('.report')
    .evaluate(
      (report) => [...report.children].map((part) => (part.querySelector('h1') ?? part).textContent),
      undefined,
      { timeout: 100_000 },
    );

export async function seriousFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}
