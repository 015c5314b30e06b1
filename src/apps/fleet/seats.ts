/** Silent clusters wait without a seat, up to this many of them, holding this many objects in all. */
const MOST_ASIDE = { clusters: 128, objects: 20_000 };

export interface Seat {
  /** Resolves once the cluster may go on. */
  take(): Promise<void>;
  /** Lets another cluster have the seat while this one, which holds so many objects, is silent. */
  lend(objects: number): void;
  leave(): void;
}

/**
 * Bounds how many clusters are read at once, and so the memory in use. A plain pool would let a few hanging clusters
 * fill it; here they stand aside, and come before any newcomer when they answer again.
 */
export class Seats {
  private readonly returning: (() => void)[] = [];
  private readonly newcomers: (() => void)[] = [];
  private readonly aside = new Map<Seat, number>();

  constructor(private free: number) {}

  /** A seat that has yet to be taken. */
  reserve(): Seat {
    let taken: Promise<void> | undefined;
    let isSeated = false;
    let hasLeft = false;
    const rise = (): void => {
      [isSeated, taken] = [false, undefined];
      this.free++;
      this.admit();
    };
    const seat: Seat = {
      take: () => {
        taken ??= new Promise((done) => {
          (this.aside.has(seat) ? this.returning : this.newcomers).push(() => {
            // A cluster that failed may have had other requests waiting for the seat.
            if (hasLeft) this.free++;
            else isSeated = true;
            this.aside.delete(seat);
            done();
          });
          this.admit();
        });
        return taken;
      },
      lend: (objects) => {
        if (!isSeated || !this.hasRoomFor(objects)) return;
        this.aside.set(seat, objects);
        rise();
      },
      leave: () => {
        hasLeft = true;
        this.aside.delete(seat);
        if (isSeated) rise();
      },
    };
    return seat;
  }

  private hasRoomFor(objects: number): boolean {
    const held = [...this.aside.values()].reduce((sum, count) => sum + count, objects);
    return this.aside.size < MOST_ASIDE.clusters && (!objects || held <= MOST_ASIDE.objects);
  }

  private admit(): void {
    while (this.free > 0) {
      const next = this.returning.shift() ?? this.newcomers.shift();
      if (!next) return;
      this.free--;
      next();
    }
  }
}
