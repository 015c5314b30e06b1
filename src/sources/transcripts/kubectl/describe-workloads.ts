import { conditionsIn } from './conditions.js';
import { statusesIn } from './containers.js';
import { type Field, fieldOf, linesIn, valueIn } from './fields.js';
import { podSpecIn, templateIn } from './pod-spec.js';
import type { Part } from './shape.js';
import { booleanOf, labelsOf, numberOf, numbersIn, oneOf, selectorOf, textOf, timeOf } from './values.js';

export function describedPod(description: Field): Part<'Pod'> {
  const [nodeName, hostIP] = textOf(valueIn(description, 'Node'))?.split('/') ?? [];
  const containers = fieldOf(description, 'Containers');
  // A pod that no scheduler has seen has no conditions, and so no heading for them.
  const hasNone = nodeName === '' && containers && fieldOf(description, 'Volumes');
  const podIP = valueIn(description, 'IP');
  const status = valueIn(description, 'Status');
  const failure = (key: string): string | undefined =>
    status === 'Failed' ? linesIn(description, key)?.join(' ') : undefined;
  return {
    metadata: { deletionGracePeriodSeconds: numbersIn(valueIn(description, 'Termination Grace Period'), /^(\d+)s/)[0] },
    spec: { ...podSpecIn(description), nodeName },
    status: {
      phase: oneOf(status, 'Pending Running Succeeded Failed Unknown'),
      reason: failure('Reason'),
      message: failure('Message'),
      startTime: timeOf(valueIn(description, 'Start Time')),
      hostIP,
      podIP,
      podIPs: fieldOf(description, 'IPs')?.children.flatMap(({ key, value }) => (key === 'IP' ? { ip: value } : [])),
      nominatedNodeName: valueIn(description, 'NominatedNodeName'),
      conditions: conditionsIn(description) ?? (hasNone ? [] : undefined),
      initContainerStatuses: statusesIn(fieldOf(description, 'Init Containers')),
      containerStatuses: statusesIn(containers),
    },
  };
}

const specIn = (description: Field) => ({
  selector: selectorOf(valueIn(description, 'Selector')),
  template: templateIn(description),
});

export function describedDeployment(description: Field): Part<'Deployment'> {
  const [wanted, updatedReplicas, replicas, availableReplicas, unavailableReplicas] = numbersIn(
    valueIn(description, 'Replicas'),
    /^(\d+) desired \| (\d+) updated \| (\d+) total \| (\d+) available \| (\d+) unavailable/,
  );
  return {
    spec: {
      ...specIn(description),
      replicas: wanted,
      strategy: { type: valueIn(description, 'StrategyType') },
      minReadySeconds: numberOf(valueIn(description, 'MinReadySeconds')),
    },
    status: {
      replicas,
      updatedReplicas,
      availableReplicas,
      unavailableReplicas,
      conditions: conditionsIn(description),
    },
  };
}

/** `Pods Status:` counts the pods that run, which says nothing of how many are ready. */
export function describedReplicaSet(description: Field): Part<'ReplicaSet'> {
  const [replicas, wanted] = numbersIn(valueIn(description, 'Replicas'), /^(\d+) current \/ (\d+) desired/);
  return {
    spec: { ...specIn(description), replicas: wanted },
    status: { replicas, conditions: conditionsIn(description) },
  };
}

/** Under `Volume Claims:`, the fields of one template follow those of the last. */
function claimTemplatesIn(description: Field) {
  const section = fieldOf(description, 'Volume Claims');
  const claims: Field[] = [];
  for (const field of section?.children ?? []) {
    if (field.key === 'Name') claims.push({ ...field, children: [] });
    else claims.at(-1)?.children.push(field);
  }
  return (
    section &&
    claims.map((claim) => ({
      metadata: { name: claim.value },
      spec: {
        storageClassName: valueIn(claim, 'StorageClass') || undefined,
        resources: { requests: { storage: valueIn(claim, 'Capacity') } },
        accessModes: valueIn(claim, 'Access Modes')?.match(/\w+/g) ?? undefined,
      },
    }))
  );
}

export function describedStatefulSet(description: Field): Part<'StatefulSet'> {
  const [wanted, replicas] = numbersIn(valueIn(description, 'Replicas'), /^(\d{1,6}) desired \| (\d+) total/);
  const serviceName = valueIn(description, 'Service Name');
  return {
    spec: {
      ...specIn(description),
      replicas: wanted,
      serviceName,
      volumeClaimTemplates: claimTemplatesIn(description),
    },
    status: { replicas },
  };
}

export function describedDaemonSet(description: Field): Part<'DaemonSet'> {
  const count = (key: string): number | undefined => numberOf(valueIn(description, key));
  const { selector, template } = specIn(description);
  const nodeSelector = labelsOf(valueIn(description, 'Node-Selector'));
  return {
    spec: { selector, template: template && { ...template, spec: { ...template.spec, nodeSelector } } },
    status: {
      desiredNumberScheduled: count('Desired Number of Nodes Scheduled'),
      currentNumberScheduled: count('Current Number of Nodes Scheduled'),
      updatedNumberScheduled: count('Number of Nodes Scheduled with Up-to-date Pods'),
      numberAvailable: count('Number of Nodes Scheduled with Available Pods'),
      numberMisscheduled: count('Number of Nodes Misscheduled'),
    },
  };
}

/** Its conditions are not shown. It has a time of completion only if it succeeded. */
export function describedJob(description: Field): Part<'Job'> {
  const [active, succeeded, failed] = numbersIn(
    valueIn(description, 'Pods Statuses'),
    /^(\d+) (?:Active|Running)(?: \(\d+ Ready\))? \/ (\d+) Succeeded \/ (\d+) Failed/,
  );
  const completionTime = timeOf(valueIn(description, 'Completed At'));
  return {
    spec: {
      ...specIn(description),
      parallelism: numberOf(valueIn(description, 'Parallelism')),
      completions: numberOf(valueIn(description, 'Completions')),
      backoffLimit: numberOf(valueIn(description, 'Backoff Limit')),
      activeDeadlineSeconds: numbersIn(valueIn(description, 'Active Deadline Seconds'), /^(\d+)s/)[0],
      suspend: booleanOf(valueIn(description, 'Suspend')),
    },
    status: {
      active,
      succeeded,
      failed,
      startTime: timeOf(valueIn(description, 'Start Time')),
      completionTime,
      conditions: completionTime ? [{ type: 'Complete', status: 'True' }] : undefined,
    },
  };
}

export const describedCronJob = (description: Field): Part<'CronJob'> => ({
  spec: {
    schedule: valueIn(description, 'Schedule'),
    concurrencyPolicy: valueIn(description, 'Concurrency Policy'),
    suspend: booleanOf(valueIn(description, 'Suspend')),
    startingDeadlineSeconds: numbersIn(valueIn(description, 'Starting Deadline Seconds'), /^(\d+)s/)[0],
    jobTemplate: { spec: { template: templateIn(description) } },
  },
  status: { lastScheduleTime: timeOf(valueIn(description, 'Last Schedule Time')) },
});

export function describedAutoscaler(description: Field): Part<'HorizontalPodAutoscaler'> {
  const [kind, name] = valueIn(description, 'Reference')?.split('/') ?? [];
  const [minReplicas, maxReplicas] = ['Min replicas', 'Max replicas'].map((key) => numberOf(valueIn(description, key)));
  return {
    spec: { scaleTargetRef: { kind, name }, minReplicas, maxReplicas },
    status: { conditions: conditionsIn(description) },
  };
}
