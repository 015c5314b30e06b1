import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { inUtf8, textOf } from '../../src/sources/bytes/encoding.js';
import { SAVINGS } from '../support/savings.js';

const LOG = 'E0612 10:00:01.123456 1234 kubelet.go:2855] "Container runtime network not ready"\n';
const alone = (line) => `${line}\n`;
const aboveLog = (line) => `${line}\n${LOG}`;
const deepInLog = (line) => `${LOG.repeat(2000)}${line}\n${LOG}`;
const placed = (lines) =>
  lines.flatMap((line) => [alone, aboveLog, deepInLog].map((place) => [line, place.name, place]));

const CHINESE = [
  '证书',
  '错误',
  '数据库连接失败',
  '节点起不来，请问怎么办？',
  '密码: hunter2',
  '重启以后 kubelet 一直报错',
];
const WESTERN = ['“web-0”', 'café', 'Der Knoten läuft nicht, bitte prüfen', 'it’s down – why…', 'a\xa0token=b'];
const WINDOWS_MARKS = { '“': 0x93, '”': 0x94, '’': 0x92, '–': 0x96, '…': 0x85 };
const toWindows1252 = (text) => Buffer.from([...text].map((one) => WINDOWS_MARKS[one] ?? one.charCodeAt(0)));

async function streamed(bytes, size = 1001) {
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
  return String(await buffer(inUtf8(chunks, 4096)));
}

test.each(placed(CHINESE))('GB18030: %s, %s', async (line, _, place) => {
  expect(await streamed(SAVINGS.GB18030(place(line)))).toBe(place(line));
});

test.each(placed(WESTERN))('Windows-1252: %s, %s', async (line, _, place) => {
  expect(await streamed(toWindows1252(place(line)))).toBe(place(line));
});

test.each(placed(CHINESE))('UTF-8 that is cut within a character: %s, %s', async (line, _, place) => {
  const [before, after] = place('|').split('|');
  const bytes = Buffer.concat([Buffer.from(`${before}${line}库`).subarray(0, -1), Buffer.from(after)]);
  expect(await streamed(bytes)).toBe(place(`${line}\ufffd`));
});

test.each([...CHINESE, ...WESTERN])('UTF-16, with and without a mark: %s', async (line) => {
  for (const text of [aboveLog(line), `\ufeff${line}`]) {
    const expected = text.replace('\ufeff', '');
    expect(await textOf(Buffer.from(text, 'utf16le'))).toBe(expected);
    expect(await textOf(Buffer.from(text, 'utf16le').swap16())).toBe(expected);
  }
});

test('a character may lie across two chunks', async () => {
  const text = aboveLog('数据库连接失败');
  for (const bytes of [Buffer.from(text), SAVINGS.GB18030(text), Buffer.from(text, 'utf16le')])
    expect(await streamed(bytes, 1)).toBe(text);
});

test('a stray zero in a short text does not make it UTF-16', async () => {
  const text = 'Der Knoten läuft nicht\0\ntoken=abcdefgh12\n';
  expect(await textOf(Buffer.from(text))).toBe(text);
});

test.each([1, 2, 7, 100, 1000, 5000])('%i zeros that a crash left in a log do not make it UTF-16', async (count) => {
  const hole = '\0'.repeat(count);
  for (const text of [`${hole}${LOG}`, `${LOG}${hole}证书\n${LOG}`])
    expect(await streamed(Buffer.from(text))).toBe(text);
});
