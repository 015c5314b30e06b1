/** Every output that a reader can use holds one of these. They stand apart so that other text never loads the readers. */
const MARKS = [
  // kubectl describe
  /\bName:(?:\s|&nbsp;)/,
  // kubectl get: a header, a pod's row, or an empty list
  /\bNAME(?:\s|&nbsp;)|LAST SEEN|\d\/\d+\s{1,40}[A-Z][\w:/]{1,40}\s{1,40}\d|No resources found/,
];

export const mayHoldOutput = (text: string): boolean => MARKS.some((mark) => mark.test(text));

/** No more than this of one text is read as the output of commands. All of it is searched for messages. */
export const LONGEST_TRANSCRIPT = 32 << 20;
/** A text that holds no such output within this is a log. */
export const MARKED_WITHIN = 1 << 20;
