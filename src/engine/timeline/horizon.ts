import { DAY, elapsed, hasYear } from '../../text/time.js';
import { type Instant, surelyElapsed } from './clocks.js';

/** A time without a year that seems further ahead than this may as well be of the year before. */
const FURTHEST_WITHOUT_YEAR = 90 * DAY;

/** How far in time some evidence surely reaches: the "now" against which a silence is measured. */
export class Horizon {
  private readonly byDial = new Map<string, Instant>();
  /** Those that are surely the latest in UTC: without a year, and with one. */
  private readonly surest: (Instant | undefined)[] = [undefined, undefined];

  add(instant: Instant | undefined): this {
    if (!instant) return this;
    const onDial = this.byDial.get(instant.dial);
    if (!onDial || elapsed(onDial.time, instant.time) > 0) this.byDial.set(instant.dial, instant);
    const kind = Number(hasYear(instant.time));
    const known = this.surest[kind];
    if (!known || elapsed(known.time, instant.time) + known.most - instant.most > 0) this.surest[kind] = instant;
    return this;
  }

  /** The time in UTC that it surely reaches, by the times that have a year. */
  get inUtc(): number | undefined {
    const end = this.surest[1];
    return end && end.time - end.most;
  }

  /** How long it surely goes on after the instant. */
  after(instant: Instant): number {
    const silences = [this.byDial.get(instant.dial), ...this.surest].map((end) => {
      const silence = end ? surelyElapsed(instant, end) : 0;
      return end && end.dial !== instant.dial && !hasYear(end.time) && silence > FURTHEST_WITHOUT_YEAR ? 0 : silence;
    });
    return Math.max(0, ...silences);
  }
}

/** A horizon for each name. */
export class Horizons<Name> {
  private readonly all = new Map<Name, Horizon>();

  of(name: Name): Horizon {
    const horizon = this.all.get(name) ?? new Horizon();
    this.all.set(name, horizon);
    return horizon;
  }
}
