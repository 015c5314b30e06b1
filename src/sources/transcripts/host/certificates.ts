import { DAY, parseDuration } from '../../../text/time.js';
import { hostReader, type Item, rowsOf } from './host-reader.js';

const KUBEADM_ROW = /^([a-z][a-z.-]{1,40})\s+([A-Z][a-z]{2} \d\d?, \d{4} \d\d:\d\d UTC)\s+(\S+)\s/;

export const kubeadmCertificates = hostReader({
  name: 'kubeadm certs check-expiration',
  reads: ({ program, args }) => program === 'kubeadm' && args.includes('check-expiration'),
  startsAt: (line) => /^CERTIFICATE\s+EXPIRES\s+RESIDUAL TIME\s/.test(line),
  *items(lines): Generator<Item> {
    for (const [index, name = '', ends = '', left = ''] of rowsOf(lines, KUBEADM_ROW)) {
      const notAfter = Date.parse(ends);
      // The time left is rounded down, and is `0s` and then `<invalid>` once there is none.
      const age = left === '<invalid>' || left === '0s' ? -DAY : parseDuration(left);
      if (notAfter && age !== undefined)
        yield [
          index,
          'certificate',
          { name, notAfter, seenAt: age > 0 ? notAfter - age : undefined, isExpired: age < 0 },
        ];
    }
  },
});

const BEGINS = /^(?:\*\s+start date: |notBefore=)(.{20,24} GMT)$/;
const ENDS = /^(?:\*\s+expire date: |notAfter=)(.{20,24} GMT)$/;
const SUBJECT = /^(?:\*\s+subject: |subject=).*?\bCN ?= ?([\w*.:@-]{1,200})/;

export const servedCertificates = hostReader({
  name: 'curl -v, openssl x509',
  reads: ({ program, rest }) => program === 'curl' || program === 'openssl' || rest.includes('| openssl '),
  startsAt: (line) => line === '* Server certificate:' || [SUBJECT, BEGINS, ENDS].some((form) => form.test(line)),
  *items(lines, { command }): Generator<Item> {
    const address = /-connect (\S+)/.exec(command?.args.join(' ') ?? '')?.[1];
    for (const [index, list = ''] of rowsOf(lines, /^((?:DNS|IP Address):.*)$/))
      yield [index, 'altNames', { address, names: list.split(', ').map((one) => one.replace(/^[^:]*:/, '')) }];
    for (const [index, ends = ''] of rowsOf(lines, ENDS)) {
      const before = lines.slice(Math.max(0, index - 2), index);
      const notBefore = Date.parse(BEGINS.exec(before.at(-1) ?? '')?.[1] ?? '') || undefined;
      const name = before.map((line) => SUBJECT.exec(line)?.[1]).find(Boolean) ?? '';
      if (Date.parse(ends)) yield [index, 'certificate', { name, notBefore, notAfter: Date.parse(ends) }];
    }
  },
});
