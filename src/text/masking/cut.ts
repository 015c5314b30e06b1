const NAME_PART = String.raw`[\w.:-]{1,253}`;

/** Half of a host name or an address could not be recognised and replaced, so a cut never leaves one. */
export const withoutCutEnd = (part: string): string =>
  part.replace(new RegExp(String.raw`(?<![\w.:-])${NAME_PART}$`), '');
export const withoutCutStart = (part: string): string =>
  part.replace(new RegExp(String.raw`^${NAME_PART}(?![\w.:-])`), '');

/** At most `length` characters and an ellipsis. */
export const shortened = (text: string, length: number): string =>
  text.length > length ? `${withoutCutEnd(text.slice(0, length)).trimEnd()}…` : text;
