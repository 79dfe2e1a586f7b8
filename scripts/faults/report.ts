import { type Fault, faults, type Operation, operations } from './plan.ts';
import type { Outcome } from './trial.ts';

/** A Markdown table of the faults that struck, and the totals. */
export function report(outcomes: readonly Outcome[]): string {
  const struck = outcomes.filter((outcome) => outcome.struck).map(({ plan }) => plan);
  const count = (fault: Fault | undefined, operation: Operation | undefined): number =>
    struck.filter((plan) => plan.fault === (fault ?? plan.fault) && plan.operation === (operation ?? plan.operation))
      .length;
  const rows = [
    ['During', ...faults, 'all'],
    ['---', ...faults.map(() => '--:'), '--:'],
    ...[...operations, undefined].map((operation) => [
      operation ?? 'all',
      ...[...faults, undefined].map((fault) => count(fault, operation) || ''),
    ]),
  ];
  const providers = Object.entries(Object.groupBy(struck, ({ provider }) => provider))
    .map(([name, plans]) => `${name} ${plans.length}`)
    .join(', ');
  const missed = outcomes.filter((outcome) => outcome.plan.fault && !outcome.struck).length;
  const violations = outcomes.filter(({ violation }) => violation).length;
  const totals = `Struck: ${struck.length} (${providers}). Missed, and not counted: ${missed}. Violations: ${violations}.`;
  return [...rows.map((cells) => `| ${cells.join(' | ')} |`), '', totals].join('\n');
}
