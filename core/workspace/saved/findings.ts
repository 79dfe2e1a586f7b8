import { commandLine } from '../../machine/shell/quote.ts';
import { escapeControls } from '../../support/escape-controls.ts';
import type { ExtraFiles } from '../../support/generated/types.ts';
import type { Extras, Stock, Stranded } from '../stock/types.ts';

/** What a user must hear of a sandbox's work, beyond its patch. */
export interface Findings extends ExtraFiles {
  readonly unread: boolean;
  readonly stranded: readonly Stranded[];
}

export const noFindings: Findings = { unread: false, stranded: [], saved: [], unsaved: [] };

type Named = Pick<Extras, 'saved' | 'unsaved'>;

export function extrasOf(work: { sessions: readonly { ignored: Named }[]; beside: Named }): ExtraFiles {
  const extras = [...work.sessions.map(({ ignored }) => ignored), work.beside];
  return { saved: extras.flatMap(({ saved }) => saved), unsaved: extras.flatMap(({ unsaved }) => unsaved) };
}

export const findingsOf = (stock: Stock): Findings => ({
  ...extrasOf(stock),
  unread: stock.sessions.some(({ unread }) => unread),
  stranded: stock.stranded,
});

/** Whether the sandbox holds the only copy of some work that saving would not keep in sight. */
export const mustKeep = ({ unread, stranded }: Findings): boolean => unread || stranded.length > 0;

/** A line for each piece of stranded work, with the command that prints it. `flags` say where the sandbox is. */
export function strandedLines(id: string, stranded: readonly Stranded[], flags: readonly string[] = []): string {
  const lines = stranded.map(
    ({ what, argv }) => `${what}: \`${commandLine(['sandbay', 'exec', id, ...flags, '--', ...argv])}\``,
  );
  return lines.map((line) => `\n  ${escapeControls(line)}`).join('');
}
