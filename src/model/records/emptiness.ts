/** All that journalctl prints for a mistyped unit, or for a user who may not read the journal. */
const JOURNAL_NOTICE =
  /^(?:-- No entries --|-- (?:Logs begin|Journal begins) at |No journal files were |Hint: You are currently not seeing messages|Users in (?:groups|the) '|Pass -q to |turn off this notice)/;

/** Whether a whole text has nothing in it to check. */
export const holdsNothing = (text: string): boolean =>
  text.split('\n').every((line) => !line.trim() || JOURNAL_NOTICE.test(line.trim()));
