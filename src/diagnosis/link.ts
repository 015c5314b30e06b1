import { type Rule, SCOPES, type Scope } from '../rules/rule.js';
import type { Draft, Sighting } from './merge.js';
import { subjectLabel } from './subject.js';
import type { Stream } from './tally.js';

/** The widest scope in which either rule says that `cause` explains `effect`. */
function scopeBetween(cause: Rule, effect: Rule): Scope | undefined {
  return SCOPES.findLast(
    (scope) => cause.explains?.[scope]?.includes(effect.id) || effect.causes?.[scope]?.includes(cause.id),
  );
}

function nameIn(scope: Exclude<Scope, 'cluster' | 'dependency'>, { trace: { place } }: Sighting): string | undefined {
  return scope === 'pod' ? (place.pod ?? place.object?.name) : place[scope];
}

/** Kubernetes shortens a long name before it adds a pod's suffix. */
const KEPT_OF_NAME = 50;

/** How the name of a pod of this Deployment begins. */
const startOfPods = (deployment: string): string => `${deployment}-`.slice(0, KEPT_OF_NAME);

/** That start, for each Deployment that the pod could be named for. */
function startsOf(pod: string): string[] {
  const kept = pod.slice(0, KEPT_OF_NAME);
  return [kept, ...Array.from(kept.matchAll(/-/g), ({ index }) => kept.slice(0, index + 1))];
}

/** A test of whether a sighting lies within the scope of any of the cause's, as far as their names tell. */
function reachByName(sightings: readonly Sighting[], scope: Scope): (sighting: Sighting) => boolean {
  if (scope === 'dependency' || !sightings.length) return () => false;
  if (scope === 'cluster') return () => true;
  const names = new Set<string>();
  const pods = new Set<string | undefined>();
  const streams = new Set<Stream>();
  const streamsWithoutName = new Set<Stream>();
  for (const sighting of sightings) {
    const name = nameIn(scope, sighting);
    streams.add(sighting.stream);
    pods.add(sighting.trace.place.pod);
    if (!name) streamsWithoutName.add(sighting.stream);
    else names.add(name);
    // A pod's name begins with those of its ReplicaSet and its Deployment, or of its Job.
    const parts = scope === 'pod' && name ? name.split('-') : [];
    for (const dropped of parts.length > 1 ? [1, 2] : []) names.add(`owner ${parts.slice(0, -dropped).join('-')}`);
  }
  let starts: Set<string> | undefined;
  const mayOwnOne = ({ trace: { subject } }: Sighting): boolean => {
    if (subject?.kind !== 'Deployment' || pods.has(undefined)) return true;
    starts ??= new Set([...pods].flatMap((pod) => startsOf(pod ?? '')));
    return starts.has(startOfPods(subject.name));
  };
  return (sighting) => {
    const name = nameIn(scope, sighting);
    const { pod, object } = sighting.trace.place;
    if (pod && pods.has(pod)) return true;
    // Where either does not say, one stream implies one place.
    if (!name) return streams.has(sighting.stream) && mayOwnOne(sighting);
    return names.has(name) || (!pod && names.has(`owner ${object?.name}`)) || streamsWithoutName.has(sighting.stream);
  };
}

/** Where both sides are objects of the state, their owners and dependencies decide, and names and scopes only fill in. */
function reachOf({ sightings }: Draft, scope: Scope): (sighting: Sighting, effect: Rule) => boolean {
  const byName = reachByName(sightings, scope);
  const byLooseName = reachByName(
    sightings.filter(({ ties }) => !ties),
    scope,
  );
  const isWide = scope === 'node' || scope === 'cluster';
  const faulty = new Set(
    sightings.flatMap(({ ties, trace: { subject } }) => [
      ...(ties?.own ?? []),
      ...(subject?.kind === 'Node' ? [subjectLabel(subject)] : []),
    ]),
  );
  return (sighting, effect) => {
    const { ties, trace } = sighting;
    if (!ties) return byName(sighting);
    // Every pod needs its node, but not every fault of a node reaches its pods.
    const isHit = (key: string): boolean => faulty.has(key) && (isWide || !key.startsWith('Node '));
    if (ties.own.some((key) => faulty.has(key)) || ties.needs.some(isHit) || byLooseName(sighting)) return true;
    const hasKnownNeeds = effect.perOwner || trace.place.object;
    return !hasKnownNeeds && scope !== 'pod' && byName(sighting);
  };
}

function dependsOn(draft: Draft, other: Draft, seen = new Set<Draft>()): boolean {
  if (seen.has(draft)) return false;
  seen.add(draft);
  return draft.causedBy.some((cause) => cause === other || dependsOn(cause, other, seen));
}

/** A guess explains only a guess, and what has ended explains only what has ended. */
const mayExplain = (cause: Draft, effect: Draft): boolean =>
  cause.rule !== effect.rule &&
  // Many Services taken as one are both the cause and the effect of many workloads taken as one.
  !(cause.isOverflow && cause.rule.incidental) &&
  (cause.status === 'current' || effect.status === 'past') &&
  (cause.confidence !== 'possible' || effect.confidence === 'possible');

/** Fills `causedBy`. The drafts come best first, so where two could explain each other the better one is the cause. */
export function linkDrafts(drafts: readonly Draft[]): void {
  const uncovered = new Map(drafts.map((draft) => [draft, draft.sightings]));
  for (const cause of drafts) {
    const reaches = new Map<Scope, ReturnType<typeof reachOf>>();
    for (const effect of drafts) {
      const scope = mayExplain(cause, effect) ? scopeBetween(cause.rule, effect.rule) : undefined;
      if (!scope) continue;
      const reach = reaches.get(scope) ?? reachOf(cause, scope);
      reaches.set(scope, reach);
      const isReached = (sighting: Sighting): boolean => reach(sighting, effect.rule);
      if (!effect.sightings.some(isReached) || dependsOn(cause, effect)) continue;
      effect.causedBy.push(cause);
      uncovered.set(effect, uncovered.get(effect)?.filter((sighting) => !isReached(sighting)) ?? []);
    }
  }
  for (const [draft, left] of uncovered) {
    draft.partlyExplained = draft.causedBy.length > 0 && left.some(({ trace }) => trace.subject);
  }
}
