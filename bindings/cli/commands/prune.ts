import { type Provider, type PruneEntry, unwrap } from '../../../core/command-kit.ts';
import type { Arguments } from '../arguments.ts';
import { parseAge, usageError } from '../flags.ts';
import { failed } from '../report.ts';
import { columns, print, printJson, progress, tell } from '../terminal.ts';
import { printSnapshots } from './ls.ts';

const outcomes: Readonly<Record<PruneEntry['outcome'], string>> = {
  removed: 'removed',
  running: 'skipped: it is in use',
  kept: 'skipped: it was kept on purpose',
  unread: 'skipped: it has changes that nobody has read, or work that its patch lacks',
  unknown: 'skipped: it cannot be checked',
  failed: 'not removed',
};

const row = ({ name, outcome, detail }: PruneEntry): string[] => [
  name,
  detail ? `${outcomes[outcome]}. ${detail}` : outcomes[outcome],
];

function labelsFrom(args: Arguments): Record<string, string> {
  const labels = new Map<string, string>();
  for (const text of args.all('label')) {
    const [, key, value = ''] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
    if (key === undefined) throw usageError(`--label must be key=value, but got "${text}".`);
    if ((labels.get(key) ?? value) !== value)
      throw usageError(`--label gives "${key}" two values, and no sandbox has both.`);
    labels.set(key, value);
  }
  return Object.fromEntries(labels);
}

export async function removeOlder(args: Arguments, provider: Provider): Promise<number> {
  const age = args.value('older-than') ?? '';
  const olderThanMs = parseAge(age);
  if (args.operands.length > 0) throw usageError('Give ids or --older-than, not both.');
  progress('Removing');
  if (args.has('snapshots'))
    return printSnapshots(args, await unwrap(provider.pruneSnapshots({ unusedForMs: olderThanMs }))).then(() => 0);
  const choice = { labels: labelsFrom(args), includeKept: args.has('kept'), force: args.has('force') };
  const entries = await unwrap(provider.prune({ olderThanMs, ...choice }));
  if (args.has('json')) await unwrap(printJson(entries));
  else if (entries.length === 0) tell(`Nothing ${args.has('label') ? 'with those labels ' : ''}is older than ${age}.`);
  else await unwrap(print(columns(entries.map(row))));
  return entries.some(({ outcome }) => outcome === 'failed') ? failed : 0;
}
