import { type Fallible, unwrap } from '../../../core/errors/result.ts';
import { SandboxError } from '../../../core/index.ts';
import { destroyIfRead } from '../../../core/run/checkouts.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { suggest } from '../providers.ts';
import { columns, print, printJson, progress } from '../terminal.ts';
import { removeOlder } from './prune.ts';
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

export const ls: Command = {
  name: 'ls',
  usage: '[flags]',
  summary: 'List the sandboxes.',
  flags: ['snapshots'],
  operands: { least: 0, most: 0 },

  async run(args, provider) {
    progress('Listing');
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

function withRemedy(args: Arguments, id: string, error: SandboxError): SandboxError {
  if (error.details.refused === undefined) return error;
  const read = error.details.refused === 'unread' ? `Read them with ${suggest(args, 'diff', id)}. ` : '';
  return new SandboxError(error.code, `${error.message} ${read}To remove it anyway, add --force.`);
}

export const rm: Command = {
  name: 'rm',
  usage: '(<id>... | --older-than <age>) [flags]',
  summary: 'Stop a sandbox and remove its files, unless it has changes that nobody has read.',
  flags: ['force', 'older-than', 'snapshots'],
  operands: { least: 1, most: Number.POSITIVE_INFINITY },
  run(args, provider) {
    if (args.has('older-than')) return removeOlder(args, provider);
    if (args.has('snapshots')) return forEachId(args, 'Removing', (id) => provider.removeSnapshot({ id }));
    return forEachId(args, 'Removing', (id) =>
      args.has('force')
        ? provider.destroy({ id })
        : destroyIfRead(provider, id).mapErr((error) => withRemedy(args, id, error)),
    );
  },
};
