// Reads what docs/installing.md tells users to do, so that the checks follow the page itself.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Block {
  readonly code: string;
  /** Whether it lacks the mark `no-run`. */
  readonly runs: boolean;
}

interface Advice {
  readonly text: string;
  readonly commands: string[];
  readonly compilerOptions: object;
}

export const blocksOf = (text: string, language: string): Block[] =>
  [...text.matchAll(/^```(\w+)( no-run)?\n(.*?)^```$/gms)].flatMap(([, name, noRun, code = '']) =>
    name === language ? [{ code, runs: !noRun }] : [],
  );

export function frameworkAdvice(): Advice {
  const page = readFileSync(join(import.meta.dirname, '../../docs/installing.md'), 'utf8');
  const [, text = ''] = /^## Frameworks$(.*?)^## /ms.exec(page) ?? [];
  const commands = blocksOf(text, 'sh').flatMap(({ code }) => code.trim().split('\n'));
  const [settings, ...more] = blocksOf(text, 'json').map(({ code }) => JSON.parse(code));
  if (commands.length === 0 || more.length > 0 || Object.keys(settings ?? {}).join() !== 'compilerOptions')
    throw new Error('"Frameworks" in docs/installing.md must have commands, and one JSON block for tsconfig.json.');
  return { text, commands, compilerOptions: settings.compilerOptions };
}
