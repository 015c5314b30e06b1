import { X509Certificate } from 'node:crypto';
import type { X509Fields } from '../../model/certificate.js';

export const parseX509 = (der: Uint8Array<ArrayBuffer>): X509Fields => new X509Certificate(der);
