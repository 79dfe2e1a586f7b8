import { existsSync } from 'node:fs';
import { createWorkspace } from '../index.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { chooseSession } from '../workspace/choose-session.ts';
import { isRemoteUrl } from '../workspace/git/remote.ts';
import { survey } from '../workspace/survey.ts';
import { inputTest } from '../workspace/template/inputs.ts';
import { entriesOf } from './plan/entries.ts';
import { locateProject, uncommittedPaths } from './plan/project.ts';
import { includedBy, sourceOf } from './plan/settle.ts';
import { type Remembered, recallPlan } from './remembered.ts';

export interface Synced {
  readonly id: string;
  /** The base before and after. They are the same if nothing came. */
  readonly from: string;
  readonly to: string;
  readonly changed: readonly string[];
  readonly conflicts: readonly string[];
  /** Those of `changed` that decide what a set-up installs. */
  readonly setupInputs: readonly string[];
  /** The plan's set-up commands. */
  readonly setup: readonly string[];
  /** Where they run, relative to where `exec` starts. */
  readonly top: string;
  /** The user's uncommitted paths, which stayed behind. */
  readonly leftOut: readonly string[];
}

async function planOf(sandbox: Sandbox): Promise<Remembered> {
  const plan = await recallPlan(sandbox);
  if (!plan) {
    const message = `Sandbox "${sandbox.id}" has no plan that you stored on this machine, so its repository is unknown. From a program, call \`checkout.update()\`.`;
    throw new SandboxError('Unsupported', message);
  }
  if (isRemoteUrl(plan.repository) || existsSync(plan.repository)) return plan;
  const message = `Sandbox "${sandbox.id}" was made from ${plan.repository}, which is gone. Put the repository back there.`;
  throw new SandboxError('NotFound', message, { details: { path: plan.repository } });
}

/** Brings what is new in a sandbox's repository in, under the agent's work. */
export const sync = (sandbox: Sandbox, wanted: string | undefined, signal: AbortSignal): Fallible<Synced> =>
  attempt(async () => {
    const { entries, repository, subfolder } = await planOf(sandbox);
    const project = isRemoteUrl(repository) ? undefined : await locateProject(repository);
    const include = includedBy(entries, repository);
    // Included files are not copied again, but a snapshot must still leave them out.
    const withheld = entriesOf(entries, 'dirty').length > 0 ? include : [];
    const workspace = createWorkspace({ source: sourceOf(entries, project ?? repository, withheld) });
    const { sessions } = await unwrap(survey(sandbox, signal));
    const { sessionId } = chooseSession(sandbox.id, sessions, sessions, wanted);
    const checkout = await unwrap(workspace.open({ sandbox, sessionId, resume: true, signal }));
    const from = checkout.base;
    const { changed, conflicts } = await unwrap(checkout.update({ signal }));

    const setup = entriesOf(entries, 'setup').map(({ text }) => text);
    const isInput = inputTest(setup.map((command) => ({ command })));
    const followsHead = project?.hasWorkTree && entriesOf(entries, 'dirty', 'ref').length === 0;
    return {
      id: sandbox.id,
      from,
      to: checkout.base,
      changed,
      conflicts,
      // Git's own files are inputs of a template, but the update has dealt with them.
      setupInputs: changed.filter((path) => isInput(path) && !/(^|\/)\.git(modules|attributes)$/.test(path)),
      setup,
      top: subfolder.replaceAll(/[^/]+/g, '..') || '.',
      leftOut: followsHead ? await uncommittedPaths(project, include) : [],
    };
  });
