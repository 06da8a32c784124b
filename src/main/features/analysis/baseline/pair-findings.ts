import { append } from '../../../../core/base/maps';
import type { Trace } from '../formats/baseline';

/** The reason is all that tells two of these apart. */
const TOLD_BY_REASON: readonly string[] = ['unused-capability', 'index-out-of-range'];

/** Of findings that could be one, those that agree in more are paired first. That decides which one is called new. */
const EVIDENCE: readonly (readonly (keyof Trace)[])[] = [
  ['fingerprint', 'cause', 'reason'],
  ['fingerprint'],
  ['expression'],
  ['cause', 'reason'],
  ['cause'],
  [],
];

/** What one build does not know contradicts nothing. */
function agrees<Value>(a: Value | undefined, b: Value | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

function hasSameResource({ resource: a }: Trace, { resource: b }: Trace): boolean {
  return !a || !b || (a.name !== '' && a.name === b.name) || (a.set === b.set && a.binding === b.binding);
}

function mayBe(now: Trace, before: Trace): boolean {
  const isSameVariable = now.name !== undefined && now.name === before.name;
  // A variable may be renamed or moved, but not both.
  const hasSameSubject =
    isSameVariable || (now.address && before.address ? now.address === before.address : agrees(now.name, before.name));
  const hasSameFunction = (now.function === '') === (before.function === '') && agrees(now.function, before.function);
  const gist = ({ id, reason }: Trace): string => (TOLD_BY_REASON.includes(id) ? reason.split(' is outside ')[0] : '');
  return (
    hasSameSubject &&
    hasSameFunction &&
    hasSameResource(now, before) &&
    gist(now) === gist(before) &&
    now.count <= before.count
  );
}

/** Those of `traces` that the baseline has. Each of its findings stands for only one, so a second like it is new. */
export function knownAmong(traces: readonly Trace[], known: readonly Trace[]): Set<Trace> {
  const paired = new Set<Trace>();
  const left = new Set(known);
  for (const fields of EVIDENCE) {
    const keyOf = (trace: Trace): string =>
      JSON.stringify([trace.id, trace.owner, trace.opcode, ...fields.map((field) => trace[field])]);
    const candidates = new Map<string, Trace[]>();
    for (const trace of left)
      if (fields.length === 0 || trace[fields[0]] !== undefined) append(candidates, keyOf(trace), trace);
    for (const trace of traces) {
      const partner =
        !paired.has(trace) && candidates.get(keyOf(trace))?.find((each) => left.has(each) && mayBe(trace, each));
      if (!partner) continue;
      paired.add(trace);
      left.delete(partner);
    }
  }
  return paired;
}
