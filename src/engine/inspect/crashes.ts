import type { Gap } from '../../model/entry.js';

const LONGEST_MESSAGE = 200;

/** Keeps a bug in one check from costing the whole report. Objects were validated at intake, so the input is not to blame. */
export class Crashes {
  private readonly messages = new Map<string, string>();

  /** What `work` returns; undefined if it throws. `culprit` names the rule, or what was being worked on. */
  guard<T>(culprit: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!this.messages.has(culprit)) this.messages.set(culprit, String(error).slice(0, LONGEST_MESSAGE));
      return undefined;
    }
  }

  get gaps(): Gap[] {
    return [...this.messages].map(([source, message]) => ({
      source,
      reason: {
        en: `this check failed through a bug in kubevet (${message}), so a fault may be missing here. Please report it`,
        zh: `这项检查因 kubevet 自身的缺陷而失败（${message}），因此可能漏掉了故障。请向我们反馈`,
      },
    }));
  }
}
