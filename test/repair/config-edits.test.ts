import { expect, test } from 'vitest';
import { replaceOutsideComments, setInToml, setInYaml } from '../../src/repair/config-edits.js';

const PATH = ['plugins', 'a.b', 'runc', 'options', 'SystemdCgroup'];
const HEADER = '[plugins."a.b".runc.options]';

test.each([
  ['a comment on the line', `${HEADER}\n  SystemdCgroup=@ # SystemdCgroup = false\n`],
  ['a comment before it', `${HEADER}\n# SystemdCgroup = false\nSystemdCgroup = @`],
  ['another handler', `[plugins."a.b".kata.options]\nSystemdCgroup = false\n${HEADER}\nSystemdCgroup = @\n`],
  ['an inline table', `[plugins.'a.b']\nrunc = { options = { "SystemdCgroup" = @ } }\n`],
  ['a string that looks like it', `note = """\nSystemdCgroup = false\n"""\n${HEADER}\nSystemdCgroup = @\n`],
  ['CRLF and a byte order mark', `\ufeff# 注释\r\n${HEADER}\r\nSystemdCgroup = @\r\n`],
])('TOML with %s changes in that value alone', (_, text) => {
  expect(setInToml(text.replace('@', 'false'), PATH, true)).toBe(text.replace('@', 'true'));
});

test.each([
  [`  ${HEADER} # ours\r\n  A = 1\r\n`, `  ${HEADER} # ours\r\n    SystemdCgroup = true\r\n  A = 1\r\n`],
  ['version = 2 # ours', `version = 2 # ours\n\n${HEADER}\n  SystemdCgroup = true\n`],
  [`[plugins."a.b"]\nrunc = { options = { A = 1 } }\n`, undefined],
  ['plugins = 1', undefined],
  ['[broken', undefined],
])('a TOML key that is missing from %j is added, or nothing is', (text, expected) => {
  expect(setInToml(text, PATH, true)).toBe(expected);
});

test.each([
  ['# top\ncgroupDriver:   cgroupfs  # why\nz: [1,2]\n', '# top\ncgroupDriver:   systemd  # why\nz: [1,2]\n'],
  ["a:\r\n  cgroupDriver: x\r\ncgroupDriver: 'cgroupfs'", "a:\r\n  cgroupDriver: x\r\ncgroupDriver: 'systemd'"],
  ['# cgroupDriver: cgroupfs\na: 1', '# cgroupDriver: cgroupfs\na: 1\ncgroupDriver: systemd\n'],
  ['{\n  "a": 1\n}\n', '{\n  "cgroupDriver": "systemd",\n  "a": 1\n}\n'],
  ['{"cgroupDriver":"cgroupfs"}', '{"cgroupDriver":"systemd"}'],
  ['cgroupDriver: &shared cgroupfs\nother: *shared\n', undefined],
  ['a: [', undefined],
])('YAML %j changes in one value, or not at all', (text, expected) => {
  expect(setInYaml(text, 'cgroupDriver', 'systemd')).toBe(expected);
});

test('comments in a unit or a template stay', () => {
  expect(replaceOutsideComments('# old\n  ; old\r\nA="old" # old\r\n', /old/g, 'new')).toBe(
    '# old\n  ; old\r\nA="new" # old\r\n',
  );
  expect(replaceOutsideComments('# old\n', /old/g, 'new')).toBeUndefined();
});
