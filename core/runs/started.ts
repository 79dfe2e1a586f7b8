import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Exit, ProcessSummary, Sandbox } from '../support/generated/types.ts';
import { noteEnded } from './activity.ts';

export const nothingStarted = (id: string): SandboxError =>
  new SandboxError('InvalidInput', `Sandbox "${id}" has no program of its own. Give it one with \`sandbay start\`.`);

export const isRunning = ({ exit, lost }: ProcessSummary): boolean => exit === undefined && !lost;

/** The programs that were started on the sandbox's own terminals, oldest first. */
export const programsOf = (sandbox: Sandbox): Fallible<ProcessSummary[]> =>
  attempt(async () => {
    if (!sandbox.capabilities.terminals || !sandbox.capabilities.detach) {
      const message =
        'A terminal that lives in the sandbox needs Sandbay’s host, and so Node 18 or later on that machine. Install it there, or use `sandbay run`.';
      throw new SandboxError('Unsupported', message, { details: { capability: 'terminals' } });
    }
    return (await unwrap(sandbox.listProcesses())).filter(({ terminal }) => terminal);
  });

/** The latest of them. */
export const programOf = (sandbox: Sandbox): Fallible<ProcessSummary> =>
  attempt(async () => {
    const latest = (await unwrap(programsOf(sandbox))).at(-1);
    if (latest) return latest;
    throw nothingStarted(sandbox.id);
  });

/** Waits for a program to end, and tells listings that it has. There is no exit if its host died first. */
export const waitForProgram = (
  sandbox: Sandbox,
  program: Pick<ProcessSummary, 'id' | 'exit' | 'lost'>,
): Fallible<Exit | undefined> =>
  attempt(async () => {
    const exit = program.exit ?? (program.lost ? undefined : await unwrap(exitOf(sandbox, program.id)));
    const latest = await programOf(sandbox).unwrapOr(program);
    if (latest.id === program.id) await noteEnded(sandbox, exit?.exitCode);
    return exit;
  });

export const exitOf = (sandbox: Sandbox, id: string): Fallible<Exit> =>
  attempt(async () => {
    const logged = await unwrap(sandbox.attach({ id }));
    await Promise.all([logged.stdout.cancel(), logged.stderr.cancel()]);
    return unwrap(logged.wait());
  });
