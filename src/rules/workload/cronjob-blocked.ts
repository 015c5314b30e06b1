import { Cron } from 'croner';
import { partsOf } from '../../model/cluster/owners.js';
import { ageText } from '../../model/cluster/wording.js';
import { OWNERS } from '../../model/needs.js';
import { isKind, type ObjectOf } from '../../model/objects/object-types.js';
import { type Observation, observationOn } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { parseTime } from '../../text/time.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'workload/cronjob-blocked',
  kind: 'cause',
  messages: [],
  needs: OWNERS,
  inspect: blockedCronJobs,
  observes: ['job', 'running', 'schedule'],
  perOwner: true,
  title: {
    en: 'The CronJob[[ {name}]] skips its runs, because {job|an earlier Job} does not end',
    zh: 'CronJob [[{name} ]]一再跳过运行，因为 {job|之前的 Job} 一直没有结束',
  },
  explanation: [
    {
      en: 'With concurrencyPolicy: Forbid, no run starts while another is active.[[ This one has been active for {running}]][[, on the schedule "{schedule}".]] At least two runs have been skipped, and it has no deadline that would end it.',
      zh: 'concurrencyPolicy 为 Forbid 时，只要还有一次运行没结束，就不会开始新的。[[这一次已经运行了 {running}，]][[而调度表达式是“{schedule}”。]]至少已有两次运行被跳过，而且它没有设置会让它结束的期限。',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: { en: 'See whether it is still at work, or waits for something.', zh: '查看它是仍在工作，还是在等待什么。' },
      run: 'kubectl logs job/{job} -n {namespace} --tail=30 --timestamps',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'If it hangs, delete the Job. That stops its work wherever it is, and its log is lost. The next run can then start.',
        zh: '如果它确实卡住了，删除这个 Job。正在进行的工作会被中断，日志也会丢失。之后下一次运行就可以开始。',
      },
      run: 'kubectl delete job {job} -n {namespace}',
    },
    {
      where: 'cluster',
      why: {
        en: 'Set activeDeadlineSeconds in jobTemplate.spec, well above the time of a good run, so that the next one that hangs is ended.',
        zh: '在 jobTemplate.spec 里设置 activeDeadlineSeconds，取值要明显大于正常运行所需的时间，这样下次卡住时会被自动终止。',
      },
      run: 'kubectl edit cronjob {name} -n {namespace}',
    },
  ],
  references: ['https://kubernetes.io/docs/concepts/workloads/controllers/cron-jobs/#concurrency-policy'],
});

type Job = ObjectOf<'Job'>;

/** To skip one run for a slow one is what the policy is for. */
const SKIPPED = 2;

function hasSkippedRuns({ spec, status }: ObjectOf<'CronJob'>, state: State): boolean {
  const last = parseTime(status?.lastScheduleTime ?? '');
  if (last === undefined || !spec?.schedule) return false;
  try {
    // The parser would take ? for the present moment, and Kubernetes takes it for *.
    const cron = new Cron(spec.schedule.replaceAll('?', '*'), { timezone: spec.timeZone ?? 'UTC' });
    const runs = cron.nextRuns(SKIPPED, new Date(last));
    return runs.length === SKIPPED && runs.every((run) => run.getTime() < state.now);
  } catch {
    // Kubernetes knows a few forms, such as @every, that the parser does not.
    return false;
  }
}

const lengthOf = ({ status }: Job, state: State): number =>
  status?.completionTime ? state.age(status.startTime) - state.age(status.completionTime) : 0;

function* blockedCronJobs(state: State): Generator<Observation> {
  for (const cronJob of state.all('CronJob')) {
    const { concurrencyPolicy, suspend, schedule } = cronJob.spec ?? {};
    if (concurrencyPolicy !== 'Forbid' || suspend) continue;
    const jobs = partsOf(cronJob, state).filter((part) => isKind(part, 'Job'));
    const job = jobs.find(({ status, spec }) => status?.active && !spec?.activeDeadlineSeconds);
    if (!job || !hasSkippedRuns(cronJob, state)) continue;
    // Some always take longer than their interval, and are meant to run back to back.
    if (jobs.some((earlier) => 2 * lengthOf(earlier, state) > state.age(job.status?.startTime))) continue;
    const running = ageText(job.status?.startTime, state);
    const text = `Schedule: ${schedule} Concurrency Policy: Forbid Last Schedule: ${ageText(cronJob.status?.lastScheduleTime, state)} Active Jobs: ${job.metadata.name}`;
    yield observationOn(cronJob, state, text, {
      facts: { job: job.metadata.name, running, schedule },
      confidence: 'likely',
    });
  }
}

export const examples: Examples = { match: [], ignore: [] };
