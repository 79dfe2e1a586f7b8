import { errAsync, okAsync } from 'neverthrow';
import {
  attempt,
  type Fallible,
  type IdKind,
  mustKeep,
  type Provider,
  removeAnyway,
  removeUnlessOnlyCopy,
  SandboxError,
  savedPatches,
  unwrap,
  withId,
} from '../../../core/command-kit.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { strandedNotice, tellFindings } from '../findings.ts';
import { usageError } from '../flags.ts';
import { suggest } from '../providers.ts';
import { printJson, progress } from '../terminal.ts';
import { removeOlder } from './prune.ts';

function kindOf(args: Arguments): IdKind {
  if (args.has('saved')) return 'saved';
  return args.has('snapshots') ? 'snapshot' : 'sandbox';
}

/** One that fails does not hold up the rest. */
async function forEachId(
  args: Arguments,
  provider: Provider,
  verb: string,
  act: (id: string, provider: Provider) => Fallible<void>,
): Promise<number> {
  const ids: string[] = [];
  const errors: SandboxError[] = [];
  const actOnce = async (id: string, given: Provider): Promise<void> => {
    if (ids.includes(id)) return;
    progress(`${verb} ${id}`);
    await unwrap(act(id, given));
    ids.push(id);
  };
  for (const typed of new Set(args.operands)) {
    await attempt(() => withId(provider, kindOf(args), typed, actOnce, ids)).mapErr((error) => errors.push(error));
  }
  if (errors[0]) throw new SandboxError(errors[0].code, errors.map(({ message }) => message).join('\n'));
  if (args.has('json')) await unwrap(printJson({ ids }));
  return 0;
}

export const stop: Command = {
  name: 'stop',
  usage: '<id>... [flags]',
  summary: 'End every process of a sandbox, and keep its files.',
  flags: [],
  operands: { least: 1, most: Number.POSITIVE_INFINITY },
  takesManyIds: true,
  run: (args, provider) => forEachId(args, provider, 'Stopping', (id) => provider.stop({ id })),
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
  flags: ['force', 'older-than', 'kept', 'label', 'snapshots', 'saved'],
  operands: { least: 1, most: Number.POSITIVE_INFINITY },
  takesManyIds: true,
  idKind: kindOf,
  run(args, provider) {
    args.refuseBoth('saved', 'snapshots');
    args.refuseBoth('saved', 'older-than');
    for (const flag of ['kept', 'label'] as const) {
      args.refuseBoth(flag, 'snapshots');
      if (args.has(flag) && !args.has('older-than')) throw usageError(`--${flag} needs --older-than.`);
    }
    if (args.has('saved')) return forEachId(args, provider, 'Removing', (name) => savedPatches().remove({ name }));
    if (args.has('older-than')) return removeOlder(args, provider);
    if (args.has('snapshots')) return forEachId(args, provider, 'Removing', (id) => provider.removeSnapshot({ id }));
    return forEachId(args, provider, 'Removing', (id, watched) =>
      args.has('force') ? removeAnyway(provider, id) : removeSafely(args, watched, id),
    );
  },
};
