// A collector asks for a fixed list of things, and writes what it is told. These answers say nothing of the cluster's health.

const NOT_THERE =
  /^(?:error: the server doesn't have a resource type|Error from server \((?:NotFound|BadRequest)\)|error: (?:unknown|container \S+ is not valid)|.{0,200}: (?:command not found|No such file or directory)$)/;
const DENIED = /^Error from server \(Forbidden\)/;

/** `start` is the beginning of a file that a collector's own command made. */
export function refusalIn(start: string): 'not there' | 'denied' | undefined {
  const [first = '', ...rest] = start.trim().split('\n');
  if (!rest.every((line) => NOT_THERE.test(line) || DENIED.test(line))) return undefined;
  return DENIED.test(first) ? 'denied' : NOT_THERE.test(first) ? 'not there' : undefined;
}
