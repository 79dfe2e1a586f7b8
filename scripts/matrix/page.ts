import { type Column, details, legend, scores } from '../../conformance/reports/markdown.ts';
import { columns, packages, places, ways } from './columns.ts';
import { outcomesOf, type Runs } from './record.ts';

const headings = {
  direct: 'Directly',
  'ai-sdk': 'Through the AI SDK binding',
  tanstack: 'Through the TanStack binding',
  effect: 'Through the Effect binding',
} as const;

export function page(runs: Runs): string {
  const column = (name: string, title = name): Column[] => {
    const run = runs[name];
    return run ? [{ title: `${title} ${run.version ?? ''}`.trim(), results: outcomesOf(run) }] : [];
  };
  const part = (heading: string, some: Column[]): string => {
    if (some.length === 0) return '';
    const name = (titles: string[]): string => (titles.length === some.length ? 'all' : titles.join(', '));
    return `\n## ${heading}\n\n${scores(some)}${details(some, name).replaceAll('\n## ', '\n### ')}`;
  };
  const missing = columns.filter((name) => runs[name] === undefined);
  return [
    `# Conformance matrix

\`npm run matrix\` runs the [conformance suite](conformance.md) on Linux and writes this page, so a case that is newer than the last run is missing here. \`ssh\` is OpenSSH on loopback with Node 18, and \`ssh-no-node\` the same with BusyBox alone. \`launcher\` goes through \`env -i\`. \`coder\` runs against a stand-in for its CLI, not a deployment. The published packages answer only for [their own frameworks’ contracts](conformance.md#other-frameworks-providers).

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
