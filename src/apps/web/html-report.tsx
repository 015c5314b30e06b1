import { renderToString } from 'preact-render-to-string';
import type { Report } from '../../model/report/report.js';
import { VERSION } from '../../version.generated.js';
import { VIEW_SCRIPT, VIEW_STYLE } from './assets.generated.js';
import { documentOf } from './document.js';
import { Logo } from './view/parts.js';
import { headlineOf, ReportView } from './view/report-view.js';
import { HTML_LANGUAGES, VIEW_WORDS } from './view/words.js';

/** The page's view of one diagnosis, as a file that reads the same without its script. */
export function renderHtml(report: Report): string {
  const body = (
    <>
      <header>
        <div class="bar brand">
          <Logo /> kubevet
        </div>
      </header>
      <main>
        <ReportView report={report} />
      </main>
      <footer>{VIEW_WORDS[report.language].madeBy(VERSION)}</footer>
    </>
  );
  return documentOf({
    language: HTML_LANGUAGES[report.language],
    head: renderToString(<title>kubevet: {report.findings[0]?.title ?? headlineOf(report)}</title>),
    style: VIEW_STYLE,
    body: renderToString(body),
    script: VIEW_SCRIPT,
    hasEngine: false,
  });
}
