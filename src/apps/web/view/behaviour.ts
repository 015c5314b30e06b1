// The only script of `-o html`, and part of the page's. The view reads well without it.

const SHOWN_MS = 1800;

async function copy(original: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(
      original instanceof HTMLTextAreaElement ? original.value : (original.textContent ?? ''),
    );
    return true;
  } catch {
    // A page that came by plain HTTP, or sits in a frame, has no clipboard.
    if (original instanceof HTMLTextAreaElement) original.select();
    else getSelection()?.selectAllChildren(original);
    return document.execCommand('copy');
  }
}

async function press(button: HTMLElement): Promise<void> {
  const original = button.closest('.copyable')?.querySelector<HTMLElement>('.original');
  const label = button.firstChild;
  if (!original || !label || button.classList.contains('done')) return;
  const usual = label.nodeValue;
  button.classList.add('done');
  const outcome = button.dataset[(await copy(original)) ? 'done' : 'failed'] ?? '';
  label.nodeValue = outcome;
  setTimeout(() => {
    if (label.nodeValue === outcome) label.nodeValue = usual;
    button.classList.remove('done');
  }, SHOWN_MS);
}

/** A link to a finding unfolds it. */
function reveal(link: Element): void {
  const target = document.getElementById(link.getAttribute('href')?.slice(1) ?? '');
  for (let one = target?.closest('details'); one; one = one.parentElement?.closest('details')) one.open = true;
}

document.documentElement.classList.add('scripted');
document.addEventListener('click', ({ target }) => {
  if (!(target instanceof Element)) return;
  const button = target.closest<HTMLElement>('button.copy');
  const link = target.closest('a[href^="#finding-"]');
  if (button) void press(button);
  if (link) reveal(link);
});
addEventListener('beforeprint', () => {
  for (const card of document.querySelectorAll<HTMLDetailsElement>('details.problem')) card.open = true;
});

export {};
