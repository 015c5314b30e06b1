/** Known without loading the commands. A test holds it to `all.ts`. */
export const COMMAND_NAMES: readonly string[] =
  'diagnose cluster node why fix undo fleet airgap agent web watch collect redact explain rules mcp completion help'.split(
    ' ',
  );
