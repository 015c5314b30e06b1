// The reading code uses Node's Buffer. The build puts this one wherever the worker names it.
import { Buffer } from 'buffer/index.js';

// The package decodes a byte at a time in JavaScript, and every object of a bundle passes through here.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const usual = Buffer.prototype.toString;
Buffer.prototype.toString = function (this: Buffer, encoding = 'utf8', start?: number, end?: number): string {
  return encoding === 'utf8' ? decoder.decode(this.subarray(start, end)) : usual.call(this, encoding, start, end);
};

export { Buffer };
