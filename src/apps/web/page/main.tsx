import '../view/behaviour.js';
import { type JSX, render } from 'preact';
import { useState } from 'preact/hooks';
import type { Distro } from '../../../model/distro.js';
import { VERSION } from '../../../version.generated.js';
import { Logo } from '../view/parts.js';
import { HTML_LANGUAGES } from '../view/words.js';
import { RULES_HASH, RuleReference } from './rule-reference.js';
import { useDarkTheme, useHash, useLanguage } from './settings.js';
import { PAGE_WORDS } from './words.js';
import { Workbench } from './workbench.js';

function Page(): JSX.Element {
  const [language, setLanguage] = useLanguage();
  const [isDark, switchTheme] = useDarkTheme();
  const [distro, onDistro] = useState<Distro>();
  const hash = useHash();
  const words = PAGE_WORDS[language];
  const other = language === 'en' ? 'zh' : 'en';
  const showsRules = hash.startsWith(RULES_HASH);
  const shared = { language, words, distro, onDistro };
  return (
    <>
      <header>
        <div class="bar">
          <span class="brand">
            <Logo /> <span>kubevet</span>
          </span>
          <nav class="tabs">
            <a href="#diagnose" aria-current={showsRules ? undefined : 'page'}>
              {words.diagnose}
            </a>
            <a href={RULES_HASH} aria-current={showsRules ? 'page' : undefined}>
              {words.rules}
            </a>
          </nav>
          <button type="button" class="quiet" lang={HTML_LANGUAGES[other]} onClick={() => setLanguage(other)}>
            {words.otherLanguage}
          </button>
          <button
            type="button"
            class="quiet icon"
            aria-label={words.darkTheme}
            title={words.darkTheme}
            aria-pressed={isDark}
            onClick={switchTheme}
          >
            <svg width="18" height="18" viewBox="0 0 18 18" aria-hidden="true">
              <circle cx="9" cy="9" r="7.5" fill="none" stroke="currentColor" stroke-width="1.6" />
              <path d="M9 1.5a7.5 7.5 0 0 1 0 15z" fill="currentColor" />
            </svg>
          </button>
        </div>
      </header>
      <main>
        <Workbench isShown={!showsRules} {...shared} />
        {showsRules && <RuleReference hash={hash} {...shared} />}
      </main>
      <footer>{words.footer(VERSION)}</footer>
    </>
  );
}

const root = document.getElementById('page') as HTMLElement;
root.replaceChildren();
render(<Page />, root);
