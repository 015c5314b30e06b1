import { MASK } from './redact.js';

const SECRET_NAME = /pass|pwd|secret|token|key|cred|auth|salt|private|sign|cert|licen[cs]e|pin\b|seed/i;
const SETTING_NAME =
  /(?:^|[_.-])(?:host(?:name|s)?|addr(?:ess)?|server|service|backend|upstream|endpoint|port|mode|level|env|profile|version|region|namespace|format|class|driver|provider)$/i;
const WORD = /^[\w.:,-]{0,128}$/;
const PLAIN_VALUE =
  /^(?:true|false|\d{1,5}|\d{1,4}(?:ms|[smhd]|[KMG]i?|[kmg]b?)|(?:\d{1,3}\.){3}\d{1,3}(?:[:/]\d{1,5})?|:\d{2,5}|[a-z][a-z0-9.-]{0,200}(?::\d{2,5}|\.svc(?:\.cluster\.local)?))$/;
const URL_START = /^((?:jdbc:)?[a-z][a-z0-9+]{1,20}:\/\/)(?:.*@)?([\w.-]{1,253}(?::\d{1,5})?)(?:[/?]|$)/s;

/** Whether a variable or a flag is an address or a plain setting. Any other may hold a password. */
export const isPlainSetting = (name: string, value: string): boolean =>
  !SECRET_NAME.test(name) && (PLAIN_VALUE.test(value) || (SETTING_NAME.test(name) && WORD.test(value)));

/** The scheme and host of a URL, which are all that is known to be plain in it. */
export function originOf(value: string): string | undefined {
  const [, scheme, host] = URL_START.exec(value) ?? [];
  return host && `${scheme}${host}`;
}

const ADDRESS_NAME =
  /(?:^|[_.-])(?:host(?:name)?|addr(?:ess)?|server|service|backend|upstream|endpoint|port|url|uri|dsn)$/i;
const ADDRESS = /^[a-z0-9][a-z0-9.-]{0,252}(?::\d{1,5})?$/;

/** The last word of a name says what it holds: AUTH_DB_HOST is a host. */
export const isAddressName = (name: string): boolean => ADDRESS_NAME.test(name);

/** The host or port that a setting gives, and of a URL its scheme and host. */
export const addressIn = (name: string, value: string): string | undefined =>
  originOf(value) ?? (isAddressName(name) && ADDRESS.test(value) ? value : undefined);

/** Sixteen bits: enough to see that a value changed, and too few to find the value by. */
export function fingerprint(value: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < value.length; i++) hash = Math.imul(hash ^ value.charCodeAt(i), 0x01000193);
  return `#${((hash ^ (hash >>> 16)) & 0xffff).toString(16)}`;
}

export const inPlaceOf = (value: string): string => `${MASK} ${fingerprint(value)}`;
