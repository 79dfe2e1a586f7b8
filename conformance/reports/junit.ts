import type { CaseResult, ConformanceReport } from '../runner/types.ts';
import { labels, printable } from './text.ts';

const escaped = (text: string): string =>
  printable(text).replace(/[&<>"\t\n]/g, (character) => `&#${character.charCodeAt(0)};`);

function outcome({ status, rule, message = '' }: CaseResult): string {
  if (status === 'passed') return '';
  if (status === 'failed') return `<failure message="${escaped(message)}">${escaped(`${rule}\n${message}`)}</failure>`;
  // JUnit has nothing else for a case that neither passed nor fails the run.
  return `<skipped message="${escaped(status === 'skipped' ? message : `${labels[status]}: ${message}`)}"/>`;
}

export function toJUnit({ provider, results }: ConformanceReport): string {
  const name = escaped(String(provider));
  const count = (wanted: CaseResult['status']): number => results.filter(({ status }) => status === wanted).length;
  const skipped = results.length - count('passed') - count('failed');
  const cases = results.map(
    (result) =>
      `    <testcase classname="${name}" name="${result.id}" time="${result.durationMs / 1000}">${outcome(result)}</testcase>\n`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="${name}" tests="${results.length}" failures="${count('failed')}" errors="0" skipped="${skipped}">
${cases.join('')}  </testsuite>
</testsuites>
`;
}
