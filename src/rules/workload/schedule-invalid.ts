import { type Observation, observationOn } from '../../model/observation.js';
import type { State } from '../../model/state.js';
import { defineRule, type Examples } from '../rule.js';

export default defineRule({
  id: 'workload/schedule-invalid',
  kind: 'cause',
  messages: [
    { match: 'unparseable schedule', in: ['event'] },
    { match: 'UnknownTimeZone', in: ['event'] },
    'time difference between two schedules is less than 1 second',
  ],
  details: ['invalid schedule: {schedule:text} : time difference'],
  needs: ['CronJob'],
  inspect: unrunnableSchedules,
  observes: ['deadline'],
  perOwner: true,
  incidental: true,
  title: { en: 'The CronJob[[ {name}]] can never run', zh: 'CronJob[[ {name} ]]永远不会运行' },
  explanation: [
    {
      en: 'Its schedule[[, "{schedule}",]] names a day that the month does not have, or the controller cannot read it or its time zone.',
      zh: '它的调度表达式[[“{schedule}”]]指定了该月不存在的日期，或者控制器无法解析表达式或时区。',
      when: '!deadline',
    },
    {
      en: 'startingDeadlineSeconds is {deadline}, so every run is already too late when its time comes.',
      zh: 'startingDeadlineSeconds 是 {deadline}，每次到点时都已经算作超时。',
      when: 'deadline',
    },
  ],
  check: [
    {
      where: 'cluster',
      why: { en: 'See the schedule, and when it last ran.', zh: '查看调度表达式和上次运行的时间。' },
      run: 'kubectl get cronjob {name} -n {namespace}',
    },
  ],
  fix: [
    {
      where: 'cluster',
      why: {
        en: 'Correct the schedule, timeZone or startingDeadlineSeconds. To keep a CronJob only for running by hand, set suspend: true.',
        zh: '修正 schedule、timeZone 或 startingDeadlineSeconds。如果只想留着手动触发，请设置 suspend: true。',
      },
      run: 'kubectl edit cronjob {name} -n {namespace}',
    },
  ],
  references: [
    'https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/cronjob/cronjob_controllerv2.go',
    'https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/cronjob/utils.go',
  ],
});

const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** The API server checks each field of a schedule, but not that the day exists in the month. */
function namesNoDate(schedule: string): boolean {
  const [, , days = '', months = '', weekday = ''] = schedule.trim().split(/\s+/);
  if (!/^[\d,]+$/.test(days) || !/^[\d,]+$/.test(months) || !/^[*?]$/.test(weekday)) return false;
  const first = Math.min(...days.split(',').map(Number));
  return months.split(',').every((month) => first > (LONGEST_MONTHS[Number(month) - 1] ?? 31));
}

function* unrunnableSchedules(state: State): Generator<Observation> {
  for (const job of state.all('CronJob')) {
    const { schedule = '', startingDeadlineSeconds: deadline = 1, suspend } = job.spec ?? {};
    if (suspend) continue;
    if (namesNoDate(schedule)) yield observationOn(job, state, `Schedule: ${schedule}`, { facts: { schedule } });
    else if (deadline <= 0)
      yield observationOn(job, state, `Starting Deadline Seconds: ${deadline}s`, {
        facts: { schedule, deadline: String(deadline) },
      });
  }
}

export const examples: Examples = {
  match: [
    {
      input:
        'Warning  InvalidSchedule  12s  cronjob-controller  invalid schedule: 0 0 31 2 * : time difference between two schedules is less than 1 second',
      facts: { schedule: '0 0 31 2 *' },
      command: 'kubectl get cronjob',
    },
  ],
  ignore: ['Normal  SawCompletedJob  12s  cronjob-controller  Saw completed job: report-29012345'],
};
