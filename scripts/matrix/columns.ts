import { readFileSync } from 'node:fs';
import { cases } from '../../conformance/cases/index.ts';
import { foreignCases } from '../../conformance/frameworks/subject.ts';

export const places = ['local', 'native', 'ssh', 'ssh-no-node', 'launcher', 'coder'] as const;
export const ways = ['direct', 'ai-sdk', 'tanstack', 'effect'] as const;
export const packages = ['@ai-sdk/sandbox-just-bash', '@tanstack/ai-sandbox-local-process'] as const;

export const columns: readonly string[] = [
  ...places.flatMap((place) => ways.map((way) => `${place}/${way}`)),
  ...packages,
];

/** Only a published package's column has one. */
export function versionOf(column: string): string | undefined {
  if (!column.startsWith('@')) return undefined;
  return JSON.parse(readFileSync(new URL(`../../node_modules/${column}/package.json`, import.meta.url), 'utf8'))
    .version;
}

export const idsOf = (column: string): string[] => (column.startsWith('@') ? foreignCases : cases).map(({ id }) => id);
