import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Report } from '../../diagnosis/report.js';
import { renderForForum } from '../../report/forum.js';
import { CopyButton } from '../view/parts.js';
import type { PageWords } from './words.js';

/** Shows what would be posted before it is copied. */
export function ForumDialog({
  report,
  words,
  onClose,
}: {
  report: Report;
  words: PageWords;
  onClose: () => void;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const preview = useRef<HTMLTextAreaElement>(null);
  const [hideHosts, setHideHosts] = useState(true);
  const [names, setNames] = useState('');
  const text = useMemo(
    () => renderForForum(report, { hideHosts, names: names.split(/[\s,，、]+/) }),
    [report, hideHosts, names],
  );
  useEffect(() => dialog.current?.showModal(), []);
  // Set from here, so that the reader's own edits last until an option changes.
  useEffect(() => {
    if (preview.current) preview.current.value = text;
  }, [text]);
  return (
    <dialog ref={dialog} class="card copyable" aria-labelledby="forum" onClose={onClose}>
      <h2 id="forum">{words.forumTitle}</h2>
      <p class="note">{words.forumNote}</p>
      <div class="buttons">
        <label class="field">
          <input type="checkbox" checked={hideHosts} onChange={() => setHideHosts(!hideHosts)} />
          {words.hideHosts}
        </label>
        <label class="field">
          {words.moreNames}
          <input
            type="text"
            disabled={!hideHosts}
            spellcheck={false}
            placeholder={words.moreNamesHint}
            value={names}
            onInput={({ currentTarget }) => setNames(currentTarget.value)}
          />
        </label>
      </div>
      <textarea ref={preview} class="original" aria-label={words.markdown} spellcheck={false} />
      <div class="buttons">
        <CopyButton words={words} label={words.copyReport} primary />
        <button type="button" onClick={() => dialog.current?.close()}>
          {words.close}
        </button>
      </div>
    </dialog>
  );
}
