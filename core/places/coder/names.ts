import { createHash } from 'node:crypto';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CoderOptions } from '../../support/generated/types.ts';

export interface WorkspaceName {
  /** A user's name, or `me`. */
  readonly owner: string;
  readonly name: string;
  readonly agent: string | undefined;
}

const word = '[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*';
const form = new RegExp(`^(?:(${word})/)?(${word})(?:\\.([\\w-]+))?$`);

export function parseName(text: unknown): WorkspaceName {
  const [, owner = 'me', name, agent] = (typeof text === 'string' && form.exec(text)) || [];
  if (name !== undefined && name.length <= 32 && name !== 'new' && name !== 'create') return { owner, name, agent };
  const rule = 'A name is 1 to 32 letters and digits with single inner hyphens, and not "new" or "create"';
  const message = `${JSON.stringify(text)} is no Coder workspace. Write [owner/]name[.agent]. ${rule}.`;
  throw new SandboxError('InvalidInput', message, { details: { field: 'workspace' } });
}

/** The workspace of a sandbox. Resuming depends on the derived name, so it must never change. */
export function nameFor({ workspace, create }: CoderOptions, id: string): WorkspaceName {
  if (workspace !== undefined) return parseName(typeof workspace === 'function' ? workspace(id) : workspace);
  const hash = createHash('sha256').update(id).digest('hex').slice(0, 12);
  return parseName(`${create?.owner ?? 'me'}/${create?.namePrefix ?? 'agent'}-${hash}`);
}

/** As the program takes it. */
export const refOf = ({ owner, name }: WorkspaceName): string => (owner === 'me' ? name : `${owner}/${name}`);
