import { attempt } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { cleanUp, warn } from '../../support/errors/warn.ts';
import type { CoderCreateSettings } from '../../support/generated/types.ts';
import type { Cli } from './cli.ts';
import { createFlags } from './create.ts';
import { refOf, type WorkspaceName } from './names.ts';
import { lookUp } from './status.ts';
import { CoderWorkspace } from './workspace.ts';

interface Obtained {
  readonly workspace: CoderWorkspace;
  /** This very call made it. */
  readonly created: boolean;
}

export async function findWorkspace(
  cli: Cli,
  name: WorkspaceName,
  signal?: AbortSignal,
): Promise<CoderWorkspace | undefined> {
  const row = await lookUp(cli, name, signal);
  return row && new CoderWorkspace(cli, name, row);
}

/**
 * Coder watches a build only once it has made the workspace for this very call. After any other failure, one of
 * that name may be a rival's. If the build has not failed, a rival may have moved in.
 */
async function removeFailed(cli: Cli, name: WorkspaceName, complaint: string): Promise<void> {
  const row = await lookUp(cli, name);
  if (row === undefined) return;
  if (/watch build/.test(complaint) && ['failed', 'canceled'].includes(row.latest_build.status))
    return new CoderWorkspace(cli, name, row).delete();
  throw new SandboxError('Failed', `It may be another caller’s. If not, run \`coder delete ${refOf(name)}\`.`);
}

/** Gives `false` if someone else has just taken the name. */
async function build(
  cli: Cli,
  name: WorkspaceName,
  flags: readonly string[],
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const ref = refOf(name);
  const built = await attempt(() => cli.build(['create', ref, ...flags], signal));
  if (built.isOk()) return true;
  const { code, message } = built.error;
  if (code === 'AlreadyExists') return false;
  // Any other failure is a refusal, which comes before there is a workspace.
  if (['Failed', 'Unavailable', 'Aborted'].includes(code) || /watch build/.test(message))
    await cleanUp(`The Coder workspace "${ref}"`, () => removeFailed(cli, name, message));
  throw built.error;
}

/** Finds a workspace, or creates it. An abort during the build is left to the caller, who can then delete it. */
export async function obtain(
  cli: Cli,
  name: WorkspaceName,
  settings: CoderCreateSettings | undefined,
  signal: AbortSignal | undefined,
): Promise<Obtained> {
  const ref = refOf(name);
  let workspace = await findWorkspace(cli, name, signal);
  let created = false;
  if (workspace === undefined && settings) {
    const flags = await createFlags(cli, settings, signal);
    created = await build(cli, name, flags, signal);
    workspace = await findWorkspace(cli, name).catch(async (error) => {
      if (created)
        warn(
          `The Coder workspace "${ref}" was created, and is left since it cannot be looked up.`,
          'SANDBAY_CLEANUP_FAILED',
        );
      throw error;
    });
  }
  if (workspace === undefined)
    throw new SandboxError('NotFound', `There is no Coder workspace "${ref}". See \`coder list\`, or give \`create\`.`);
  if (!created && settings?.ifExists === 'error') {
    const message = `The Coder workspace "${ref}" already exists. Choose another name, or set \`ifExists\` to "attach".`;
    throw new SandboxError('AlreadyExists', message);
  }
  return { workspace, created };
}
