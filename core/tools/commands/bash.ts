import { limits } from '../../../spec/limits.ts';
import { blockedSince } from '../../support/blocked-since.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { BashToolInput, CodingToolsOptions } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import * as definitions from '../generated/definitions.ts';
import { headAndTail, room } from '../output.ts';
import type { ToolDefinition } from '../types.ts';
import { execTelling, type OnCancelled } from './cancelled.ts';
import { type BackgroundJobs, ending } from './jobs.ts';

type Settings = Pick<CodingToolsOptions, 'timeoutMs' | 'maxTimeoutMs' | 'escalation' | 'env'>;

function timeLimits({ timeoutMs = 120_000, maxTimeoutMs }: Settings): { usual: number; longest: number } {
  const longest = maxTimeoutMs ?? Math.max(timeoutMs, limits.toolCommandMs);
  return { usual: Math.min(timeoutMs, longest), longest };
}

/** Tells the model the time limits, and offers `escalate` only where it can be granted. */
export function bashDefinition(settings: Settings): ToolDefinition<BashToolInput> {
  const { description, inputSchema } = definitions.bash;
  const { usual, longest } = timeLimits(settings);
  const offered = Object.entries(inputSchema.properties).filter(([name]) => settings.escalation || name !== 'escalate');
  return {
    ...definitions.bash,
    description: `${description} The time limit is ${usual} ms, and timeout_ms can raise it to ${longest}.`,
    inputSchema: { ...inputSchema, properties: Object.fromEntries(offered) },
  };
}

const half = { lines: room.lines / 2, bytes: room.bytes / 2 };
const longestTimer = 2 ** 31 - 1;

/** How programs tell of a reset, which is all that the gateway can say to one that ignores the proxy. */
const wasCut = /reset|broken pipe|EPIPE|closed (the )?connection|connection (was )?(closed|lost|aborted)/i;

/** A reset looks like a passing fault, which a model would try again. */
async function blockedNote({ sandbox }: Call, output: string, began: string): Promise<string | undefined> {
  // Asking starts the sandbox's gateway, so most commands do not.
  if (!sandbox.capabilities.transparentNetwork || !wasCut.test(output)) return undefined;
  const blocked = await blockedSince(sandbox, began);
  return blocked.length > 0 ? `[The sandbox's network policy blocked ${blocked.slice(0, 5).join(', ')}.]` : undefined;
}

export async function bash(
  call: Call,
  input: BashToolInput,
  settings: Settings,
  jobs: BackgroundJobs,
  onCancelled: OnCancelled | undefined,
): Promise<string> {
  const { command, escalate, timeout_ms: asked } = input;
  if (escalate && !settings.escalation) {
    throw new SandboxError('Unsupported', 'Commands cannot be escalated here. Leave out `escalate`.');
  }
  const common = { command, escalate, cwd: call.root, env: settings.env, signal: call.signal };
  if (input.background) return jobs.start(call, { ...common, timeoutMs: asked && Math.min(asked, longestTimer) });

  const { usual, longest } = timeLimits(settings);
  const timeoutMs = Math.min(asked ?? usual, longest);
  const began = new Date().toISOString();
  // The margin holds the sandbox's note of what it left out, which a second cut would drop.
  const result = await execTelling(call, { ...common, timeoutMs, maxOutputBytes: half.bytes - 100 }, onCancelled);
  const advice = timeoutMs < longest ? `Raise timeout_ms (up to ${longest}), or use background` : 'Use background';
  return [
    result.stdout && headAndTail(result.stdout, half),
    result.stderr && `[stderr]\n${headAndTail(result.stderr, half)}`,
    result.exitCode !== 0 && (await blockedNote(call, result.stdout + result.stderr, began)),
    result.outcome === 'timedOut' ? `[Ended at its time limit of ${timeoutMs} ms. ${advice}.]` : `[${ending(result)}]`,
  ]
    .filter(Boolean)
    .join('\n');
}
