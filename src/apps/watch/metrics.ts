import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Finding } from '../../model/report/report.js';
import { isFault } from '../../model/report/report.js';
import { VERSION } from '../../version.generated.js';
import type { Monitor } from './monitor.js';
import type { Notice } from './notices.js';
import { INTERRUPTIONS, type Interruption } from './reflector.js';

/** Over the life of the process, since Prometheus pays for every series that it has ever seen. */
const MOST_NAMESPACES = 100;
const MOST_NAMED_SERIES = 500;
/** No namespace can have these names. */
const [OTHER, SEVERAL] = ['_other', '_several'];
const NAMESPACE_NAME = /^[a-z0-9-]{1,63}$/;
const FINDING_LABELS = ['id', 'kind', 'confidence', 'explained', 'subject_namespace'] as const;

const isExplained = ({ causedBy, partlyExplained }: Finding): boolean => causedBy.length > 0 && !partlyExplained;

/** A watch's Prometheus metrics. Of what evidence says, only a capped number of namespaces ever becomes a label. */
export class Metrics {
  readonly registry = new Registry();
  private readonly namespaces = new Set<string>();
  private readonly findings = this.gauge('findings', 'Current findings.', FINDING_LABELS);
  private readonly subjects = this.gauge('finding_subjects', 'Objects that current findings affect.', FINDING_LABELS);
  private readonly faults = this.gauge('faults', 'Current causes and symptoms that no other finding explains.');
  private readonly stale = this.gauge('view_stale', '1 while the findings may be out of date, or too little is read.');
  private readonly reachable = this.gauge('api_server_reachable', '1 if the last check could read the API server.');
  private readonly readable = this.gauge('kind_readable', '1 if the last check could read the kind.', ['resource']);
  private readonly objects = this.gauge('objects', 'Objects that the last check read.');
  private readonly checkedAt = this.gauge('last_check_timestamp_seconds', 'When the last check ended.');
  private readonly freshAt = this.gauge('last_fresh_timestamp_seconds', 'When the view was last not stale.');
  private readonly turnover = {
    started: this.counter('findings_started_total', 'Findings that have started.', ['id']),
    ended: this.counter('findings_ended_total', 'Findings that have ended.', ['id']),
  };
  private readonly lists = this.counter('lists_total', 'Full lists of a watched kind.');
  private readonly interruptions = this.counter('watch_interruptions_total', 'Watches that broke off.', ['reason']);
  private readonly durations = new Histogram({
    name: 'kubevet_check_duration_seconds',
    help: 'How long checks took.',
    buckets: [0.1, 0.5, 2, 10, 30, 120],
    registers: [this.registry],
  });

  constructor(private readonly mode: 'cluster' | 'node') {
    collectDefaultMetrics({ register: this.registry });
    for (const { name } of this.registry.getMetricsAsArray())
      if (!name.startsWith('kubevet_') && !name.startsWith('process_')) this.registry.removeSingleMetric(name);
    this.gauge('build_info', 'Always 1.', ['version', 'mode']).set({ version: VERSION, mode }, 1);
    // Before the first check nothing is known, which is not the same as 0.
    for (const gauge of [this.faults, this.reachable, this.objects, this.checkedAt, this.freshAt]) gauge.remove({});
    this.stale.set(1);
    for (const reason of mode === 'cluster' ? INTERRUPTIONS : []) this.interruptions.inc({ reason }, 0);
  }

  noteList(): void {
    this.lists.inc();
  }

  noteInterruption(reason: Interruption): void {
    this.interruptions.inc({ reason });
  }

  noteNotice(notice: Notice): void {
    if ('finding' in notice) this.turnover[notice.event].inc({ id: notice.finding.id });
  }

  noteCheck({ ledger, view, staleness, checkedAt, freshAt }: Monitor, seconds: number): void {
    this.durations.observe(seconds);
    this.setFindings(ledger.open.map(({ finding }) => finding));
    this.stale.set(Number(staleness !== undefined));
    if (checkedAt) this.checkedAt.set(checkedAt / 1000);
    if (freshAt) this.freshAt.set(freshAt / 1000);
    if (this.mode === 'node') return;
    this.reachable.set(Number(view !== undefined && view.blindness === undefined));
    this.objects.set(view?.report.cluster?.objects ?? 0);
    this.readable.reset();
    for (const [resource, isRead] of view?.kinds ?? []) this.readable.set({ resource }, Number(isRead));
  }

  private setFindings(findings: readonly Finding[]): void {
    this.faults.set(findings.filter((finding) => isFault(finding) && !isExplained(finding)).length);
    this.findings.reset();
    this.subjects.reset();
    const named = new Set<string>();
    for (const finding of findings) {
      const { id, kind, confidence } = finding;
      const explained = String(isExplained(finding));
      const labels = { id, kind, confidence, explained, subject_namespace: this.namespaceOf(finding) };
      const series = Object.values(labels).join();
      if (named.size < MOST_NAMED_SERIES) named.add(series);
      if (!named.has(series)) labels.subject_namespace = OTHER;
      this.findings.inc(labels);
      this.subjects.inc(labels, finding.subjectCount);
    }
  }

  private namespaceOf({ subjects }: Finding): string {
    const [name = '', ...others] = new Set(
      subjects.flatMap(({ kind, name, namespace }) => (kind === 'Namespace' ? name : (namespace ?? []))),
    );
    if (!name || others.length) return name && SEVERAL;
    if (this.namespaces.size < MOST_NAMESPACES && NAMESPACE_NAME.test(name)) this.namespaces.add(name);
    return this.namespaces.has(name) ? name : OTHER;
  }

  private gauge(name: string, help: string, labelNames: readonly string[] = []): Gauge {
    return new Gauge({ name: `kubevet_${name}`, help, labelNames, registers: [this.registry] });
  }

  private counter(name: string, help: string, labelNames: readonly string[] = []): Counter {
    return new Counter({ name: `kubevet_${name}`, help, labelNames, registers: [this.registry] });
  }
}
