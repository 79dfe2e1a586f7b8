import { type Column, details, legend, scores } from '../../conformance/reports/markdown.ts';
import type { CaseResult } from '../../conformance/runner/types.ts';
import { columns, packages, places, versionOf, ways } from './columns.ts';

const headings = {
  direct: 'Directly',
  'ai-sdk': 'Through the AI SDK binding',
  tanstack: 'Through the TanStack binding',
  effect: 'Through the Effect binding',
} as const;

export function page(runs: ReadonlyMap<string, readonly CaseResult[]>): string {
  const column = (name: string, title = name): Column[] => {
    const results = runs.get(name);
    return results ? [{ title: `${title} ${versionOf(name) ?? ''}`.trim(), results }] : [];
  };
  const part = (heading: string, some: Column[]): string => {
    if (some.length === 0) return '';
    const name = (titles: string[]): string => (titles.length === some.length ? 'all' : titles.join(', '));
    return `\n## ${heading}\n\n${scores(some)}${details(some, name).replaceAll('\n## ', '\n### ')}`;
  };
  const missing = columns.filter((name) => !runs.has(name));
  return [
    `# Conformance matrix

\`npm run matrix\` ran the conformance suite and wrote this page. \`ssh\` is OpenSSH on loopback with Node 18, and \`ssh-no-node\` the same with BusyBox alone. \`launcher\` goes through \`env -i\`. \`coder\` runs against a stand-in for its CLI, not a deployment. The published packages answer only for their own frameworks’ contracts.

${legend}`,
    missing.length > 0 ? `\nNot run: ${missing.join(', ')}.\n` : '',
    ...ways.map((way) =>
      part(
        headings[way],
        places.flatMap((place) => column(`${place}/${way}`, place)),
      ),
    ),
    part(
      'Published packages',
      packages.flatMap((name) => column(name)),
    ),
  ].join('');
}
