import type { Outcome } from './outcome.ts';
import { type Fault, faults, operations, type Place } from './plan.ts';

interface Strike {
  readonly fault: Fault | undefined;
  readonly during: string;
  readonly place: Place;
}

export const strikesOf = ({ plan: { first, second, operation, place }, struck, struckAgain }: Outcome): Strike[] => [
  ...(struck ? [{ fault: first?.fault, during: operation, place }] : []),
  ...(struckAgain ? [{ fault: second?.fault, during: 'recovery', place }] : []),
];

/** A Markdown table of the faults that struck, and the totals. */
export function report(outcomes: readonly Outcome[]): string {
  const struck = outcomes.flatMap(strikesOf);
  const count = (fault: Fault | undefined, during: string | undefined): number =>
    struck.filter((one) => one.fault === (fault ?? one.fault) && one.during === (during ?? one.during)).length;
  const rows = [
    ['During', ...faults, 'all'],
    ['---', ...faults.map(() => '--:'), '--:'],
    ...[...operations, 'recovery', undefined].map((during) => [
      during ?? 'all',
      ...[...faults, undefined].map((fault) => count(fault, during) || ''),
    ]),
  ];
  const places = Object.entries(Object.groupBy(struck, ({ place }) => place))
    .map(([name, strikes]) => `${name} ${strikes.length}`)
    .join(', ');
  const missed = outcomes.filter((one) => (one.struck ? one.plan.second && !one.struckAgain : one.plan.first)).length;
  const violations = outcomes.filter(({ violation }) => violation).length;
  const totals = `Struck: ${struck.length} (${places}). Missed, and not counted: ${missed}. Violations: ${violations}.`;
  return [...rows.map((cells) => `| ${cells.join(' | ')} |`), '', totals].join('\n');
}
