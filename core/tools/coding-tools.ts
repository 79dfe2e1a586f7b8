import { windingDown } from '../support/async/overtime.ts';
import { attempt, unwrap } from '../support/errors/result.ts';
import { checkAborted, SandboxError } from '../support/errors/sandbox-error.ts';
import { codingToolsOptions } from '../support/generated/checks.ts';
import type { CodingToolsOptions, Sandbox } from '../support/generated/types.ts';
import { invalidInput } from '../support/validation/explain.ts';
import { during } from '../support/validation/guard.ts';
import { passes } from '../support/validation/is.ts';
import { behindCheckout } from '../workspace/checkout.ts';
import { internalsOf } from '../workspace/internals.ts';
import { type Call, toolPlace } from './call.ts';
import { changes } from './changes.ts';
import { bash, bashDefinition } from './commands/bash.ts';
import type { OnCancelled } from './commands/cancelled.ts';
import { BackgroundJobs } from './commands/jobs.ts';
import { editFile } from './files/edit.ts';
import { readFile } from './files/read.ts';
import { writeFile } from './files/write.ts';
import * as definitions from './generated/definitions.ts';
import { patch } from './patch/patch.ts';
import { rootOf } from './paths.ts';
import { grep } from './search/grep.ts';
import { listFiles } from './search/list.ts';
import type { Tool, ToolDefinition, Toolset } from './types.ts';

type Place = Omit<Call, 'tool' | 'signal'>;

function sandboxOf({ sandbox, checkout }: CodingToolsOptions): Sandbox | undefined {
  const found = checkout ? behindCheckout(checkout)?.session.sandbox : sandbox;
  return found?.capabilities && typeof found.realpath === 'function' ? found : undefined;
}

function placeOf(options: CodingToolsOptions): Place {
  const problem = codingToolsOptions(options);
  if (problem) throw invalidInput('codingTools', problem);
  const { checkout, hooks = [] } = options;
  const sandbox = sandboxOf(options);
  if (sandbox === undefined) {
    const field = checkout ? 'checkout' : 'sandbox';
    const message = `codingTools: \`${field}\` must be Sandbay's own handle, not a Result, a copy or a framework's wrapper.`;
    throw new SandboxError('InvalidInput', message, { details: { field } });
  }
  const root = rootOf(sandbox, options);
  let real: string | undefined;
  const realRoot = async (): Promise<string> => (real ??= await unwrap(sandbox.realpath({ path: root })));
  return { sandbox, root, realRoot, hooks: [hooks].flat(), queues: internalsOf(sandbox).fileQueues };
}

/** Some models send `null` for each field that they mean to leave out. */
export const withoutNulls = (input: unknown): unknown =>
  typeof input === 'object' && input !== null && !Array.isArray(input)
    ? Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null))
    : (input ?? {});

/** The tools of a coding agent, over a sandbox or a checkout. It does no I/O. */
export function codingTools(options: CodingToolsOptions): Toolset {
  return toolsetOf(options);
}

/** The same for a model that goes on after a call was cancelled, as one behind an MCP client does. */
export function toolsetOf(options: CodingToolsOptions, onCancelled?: OnCancelled): Toolset {
  const place = attempt(() => placeOf(options));
  const valid = codingToolsOptions(options) === undefined ? options : {};
  const checkout = behindCheckout(valid.checkout);
  const jobs = new BackgroundJobs();

  const tool = <Input>(
    { check, ...described }: ToolDefinition<Input>,
    run: (call: Call, input: Input) => Promise<string>,
  ): Tool => ({
    ...described,
    execute: (given, { signal = new AbortController().signal } = {}) =>
      attempt(async () => {
        const call = { ...(await unwrap(place)), tool: described.name, signal };
        const input = withoutNulls(given);
        const problem = check(input);
        if (!passes(check, input)) throw problem && invalidInput(call.tool, problem);
        checkAborted(signal);
        const work = attempt(async () => {
          if (checkout && !described.readOnly) await unwrap(checkout.stillOpen());
          return run(call, input);
        });
        return unwrap(windingDown(work, signal));
      }).mapErr((error) => during(described.name, error)),
  });

  const commands = { ...valid, escalation: Boolean(valid.escalation && sandboxOf(valid)?.capabilities.isolation) };
  const tools = [
    tool(definitions.readFile, readFile),
    tool(definitions.writeFile, writeFile),
    tool(definitions.editFile, editFile),
    tool(definitions.patch, patch),
    tool(definitions.listFiles, listFiles),
    tool(definitions.grep, grep),
    tool(bashDefinition(commands), (call, input) => bash(call, input, commands, jobs, onCancelled)),
    tool(definitions.bashOutput, (call, input) => jobs.output(call, input)),
    tool(definitions.bashKill, (call, input) => jobs.kill(call, input)),
    ...(checkout ? [tool(definitions.changes, (call, input) => changes(call, checkout.session, input))] : []),
  ];
  const sandbox = sandboxOf(valid);
  if (sandbox) for (const one of tools) toolPlace.attach(one, { sandbox, root: rootOf(sandbox, valid) });
  return Object.freeze(tools);
}
