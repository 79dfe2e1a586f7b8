import { errAsync, okAsync } from 'neverthrow';
import {
  type Fallible,
  mustKeep,
  type Provider,
  removeUnlessOnlyCopy,
  SandboxError,
  savedPatches,
  unwrap,
} from '../../../core/command-kit.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { strandedNotice, tellFindings } from '../findings.ts';
import { usageError } from '../flags.ts';
import { suggest } from '../providers.ts';
import { columns, print, printJson, progress } from '../terminal.ts';
import { removeOlder } from './prune.ts';
import { printSaved } from './saved.ts';
import { printSnapshots } from './snapshots.ts';

/** One that fails does not hold up the rest. */
async function forEachId(args: Arguments, verb: string, act: (id: string) => Fallible<void>): Promise<number> {
  const ids = [...new Set(args.operands)];
  const errors: SandboxError[] = [];
  for (const id of ids) {
    progress(`${verb} ${id}`);
    await act(id).mapErr((error) => errors.push(error));
  }
  if (errors[0]) throw new SandboxError(errors[0].code, errors.map(({ message }) => message).join('\n'));
  if (args.has('json')) await unwrap(printJson({ ids }));
  return 0;
}

function refuseWithSaved(args: Arguments, ...others: readonly ('snapshots' | 'older-than')[]): void {
  const other = args.has('saved') && others.find((flag) => args.has(flag));
  if (other) throw usageError(`Give --saved or --${other}, not both.`);
}

export const ls: Command = {
  name: 'ls',
  usage: '[flags]',
  summary: 'List the sandboxes.',
  flags: ['snapshots', 'saved'],
  operands: { least: 0, most: 0 },

  async run(args, provider) {
    refuseWithSaved(args, 'snapshots');
    progress('Listing');
    if (args.has('saved')) return printSaved(args);
    if (args.has('snapshots')) return printSnapshots(args, await unwrap(provider.listSnapshots()));
    // The default place holds two kinds, and its list names the provider of each.
    const sandboxes = (await unwrap(provider.list())).map(({ id, ...rest }) => ({
      id,
      provider: provider.name,
      ...rest,
    }));
    const rows = sandboxes.map(({ id, provider: kind, status, createdAt = '', root = '' }) => [
      id,
      kind,
      status,
      createdAt,
      root,
    ]);
    await unwrap(
      args.has('json')
        ? printJson(sandboxes)
        : print(columns([['ID', 'PROVIDER', 'STATUS', 'CREATED', 'ROOT'], ...rows])),
    );
    return 0;
  },
};

export const stop: Command = {
  name: 'stop',
  usage: '<id>... [flags]',
  summary: 'End every process of a sandbox, and keep its files.',
  flags: [],
  operands: { least: 1, most: Number.POSITIVE_INFINITY },
  run: (args, provider) => forEachId(args, 'Stopping', (id) => provider.stop({ id })),
};

const orForce = 'To remove it anyway, add --force.';

const removeSafely = (args: Arguments, provider: Provider, id: string): Fallible<void> =>
  removeUnlessOnlyCopy(provider, id)
    .mapErr((error) => (error.details.refused ? new SandboxError(error.code, `${error.message} ${orForce}`) : error))
    .andThen((findings) => {
      if (!mustKeep(findings)) return okAsync(tellFindings(args, [id], findings));
      const unread = `Sandbox "${id}" has changes that nobody has read. Read them with ${suggest(args, 'diff', id)}. `;
      const stranded = findings.stranded.length > 0 ? `${strandedNotice(args, id, findings)}\n` : '';
      return errAsync(new SandboxError('NotEmpty', `${findings.unread ? unread : ''}${stranded}${orForce}`));
    });

export const rm: Command = {
  name: 'rm',
  usage: '(<id>... | --older-than <age>) [flags]',
  summary: 'Save a sandbox’s patch and remove the sandbox, unless it has work that is unread or in no patch.',
  flags: ['force', 'older-than', 'snapshots', 'saved'],
  operands: { least: 1, most: Number.POSITIVE_INFINITY },
  run(args, provider) {
    refuseWithSaved(args, 'snapshots', 'older-than');
    if (args.has('saved')) return forEachId(args, 'Removing', (name) => savedPatches().remove({ name }));
    if (args.has('older-than')) return removeOlder(args, provider);
    if (args.has('snapshots')) return forEachId(args, 'Removing', (id) => provider.removeSnapshot({ id }));
    return forEachId(args, 'Removing', (id) =>
      args.has('force') ? provider.destroy({ id }) : removeSafely(args, provider, id),
    );
  },
};
