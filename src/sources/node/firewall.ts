import type { Lookup } from '../../model/lookup.js';

/** The first packet of an overlay's flow, from some other node. */
export interface Packet {
  port: number;
  /** Where it arrives, if that is known. */
  device: string | undefined;
}

type Match = boolean | 'maybe' | 'if-marked';
type Verdict = { dropsBy: string } | 'accepts' | 'may-accept' | 'returns';

const DEEPEST_CHAIN = 30;

const listsPort = (list: string, port: number): boolean =>
  list.split(',').some((range) => {
    const [from, to = from] = range.split(/[:-]/);
    return port >= Number(from) && port <= Number(to || 65535);
  });

function matchOf(option: string, value: string, { port, device }: Packet): Match {
  if (option === '-p') return /^(?:udp|17|all)$/.test(value);
  if (/^--dports?$/.test(option)) return listsPort(value, port);
  if (/^--(?:ct)?state$/.test(option)) return value.split(',').includes('NEW') || (/UNTRACKED/.test(value) && 'maybe');
  if (option === '--dst-type') return value.includes('LOCAL');
  if (option === '--mark') return 'if-marked';
  if (option === '-d' && /^(?:127|22[4-9]|23\d|255)\./.test(value)) return false;
  if (option !== '-i') return 'maybe';
  if (device) return value.endsWith('+') ? device.startsWith(value.slice(0, -1)) : value === device;
  return value !== 'lo' && 'maybe';
}

function parseRule(rule: string, packet: Packet): { matches: Match[]; target: string; isGoto: boolean } {
  const words = rule.replace(/"(?:[^"\\]|\\.)*"/g, 'quoted').split(' ');
  const jump = words.findIndex((word) => word === '-j' || word === '-g');
  const matches = words.slice(0, jump).flatMap((word, i) => {
    if (!word.startsWith('-') || /^(?:-A|-m|--comment)$/.test(word)) return [];
    const match = matchOf(word, words[i + 1] ?? '', packet);
    return words[i - 1] !== '!' ? match : typeof match === 'boolean' ? !match : 'maybe';
  });
  return { matches, target: jump < 0 ? '' : (words[jump + 1] ?? ''), isGoto: words[jump] === '-g' };
}

/**
 * Follows a packet through the INPUT chain of `iptables-save`. A rule that may let it in, such as one for certain
 * sources, makes the answer unknown.
 */
export function droppingRule(saved: string, packet: Packet): Lookup<{ rule: string; isCertain: boolean }> {
  const table = /^\*filter\n([\s\S]*?)^COMMIT/m.exec(saved)?.[1] ?? '';
  const chains = new Map<string, string[]>();
  for (const [rule, chain = ''] of table.matchAll(/^-A (\S+) .*/gm)) {
    if (!chains.has(chain)) chains.set(chain, []);
    chains.get(chain)?.push(rule);
  }
  let isCertain = true;
  const verdicts = new Map<string, Verdict>();
  const follow = (chain: string, depth: number): Verdict => {
    if (!verdicts.has(chain)) verdicts.set(chain, depth > DEEPEST_CHAIN ? 'may-accept' : walk(chain, depth));
    return verdicts.get(chain) as Verdict;
  };
  const walk = (chain: string, depth: number): Verdict => {
    let mayHaveLeft = false;
    for (const rule of chains.get(chain) ?? []) {
      const { matches, target, isGoto } = parseRule(rule, packet);
      if (matches.includes(false)) continue;
      const ends: Record<string, Verdict> = { ACCEPT: 'accepts', NFQUEUE: 'may-accept', DROP: { dropsBy: rule } };
      const verdict = ends[target === 'REJECT' ? 'DROP' : target] ?? follow(target, depth + 1);
      const leaves = target === 'RETURN' || isGoto;
      const letsIn = verdict === 'accepts' || verdict === 'may-accept';
      if (matches.every((match) => match === true)) {
        if (verdict !== 'returns' || leaves)
          return mayHaveLeft && !letsIn && verdict !== 'returns' ? 'may-accept' : verdict;
      } else if (letsIn && matches.includes('if-marked')) isCertain = false;
      else if (letsIn) return 'may-accept';
      else mayHaveLeft ||= leaves;
    }
    return 'returns';
  };
  const verdict = follow('INPUT', 0);
  if (typeof verdict === 'object') return { rule: verdict.dropsBy, isCertain };
  if (verdict === 'returns' && /^:INPUT DROP/m.test(table)) return { rule: '-P INPUT DROP', isCertain };
  return verdict === 'may-accept' ? 'unknown' : 'absent';
}

/** Whether any of firewalld's files lets the port in, or lets in so much that it may. */
export function mayFirewalldAdmit(definitions: readonly string[], port: number): boolean {
  return definitions.some(
    (xml) =>
      /target="ACCEPT"|<rule\b/.test(xml) ||
      [...xml.matchAll(/<port\b[^>]*>/g)].some(
        ([tag]) => tag.includes('"udp"') && listsPort(/\bport="([\d-]+)"/.exec(tag)?.[1] ?? '', port),
      ),
  );
}
