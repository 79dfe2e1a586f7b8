import { stripVTControlCharacters } from 'node:util';
import type { CaseResult, ConformanceReport } from '../runner/types.ts';

export const labels = {
  passed: 'passed',
  failed: 'failed',
  knownFailure: 'known failure',
  warning: 'warning',
  skipped: 'skipped',
} as const satisfies Record<CaseResult['status'], string>;

const contracts = { sandbay: 'Sandbay’s', 'ai-sdk': 'the AI SDK’s', tanstack: 'TanStack’s' } as const;

/** Spells out what a terminal would act on and XML cannot hold. A message can have any bytes that a provider gave. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(
    /(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const isFault = ({ status }: Pick<CaseResult, 'status'>): boolean => status !== 'passed' && status !== 'skipped';

function summary({ provider, contract, conforms, results }: ConformanceReport): string {
  const counts = Object.entries(labels).flatMap(([status, label]) => {
    const { length } = results.filter((result) => result.status === status);
    return length > 0 ? [`${label}: ${length}`] : [];
  });
  return `${provider} ${conforms ? 'conforms' : 'does not conform'} to ${contracts[contract]} contract (${counts.join(', ')}).`;
}

export function toText(report: ConformanceReport): string {
  const { results } = report;
  const byReason = Map.groupBy(
    results.filter(({ status }) => status === 'skipped'),
    ({ message }) => message,
  );
  const skips = [...byReason].map(([reason, all]) => `skipped: ${reason}\n  ${all.map(({ id }) => id).join(' ')}`);
  const faults = results
    .filter(isFault)
    .map(
      ({ id, status, rule, checks, message = '' }) =>
        `${labels[status]}: ${id} (${checks.join(', ')})\n  ${rule}\n  ${message.replaceAll('\n', '\n  ')}`,
    );
  return printable(`${[...skips, ...faults, summary(report)].join('\n\n')}\n`);
}
