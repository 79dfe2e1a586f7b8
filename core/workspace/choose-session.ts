import { SandboxError } from '../support/errors/sandbox-error.ts';

/** The first session of the `wanted` id. With no id, the only `current` one, or else the only one. */
export function chooseSession<T extends { readonly sessionId: string }>(
  sandboxId: string,
  current: readonly T[],
  all: readonly T[],
  wanted: string | undefined,
): T {
  const unnamed = current.length > 0 ? current : all;
  const matches = wanted === undefined ? unnamed : [...current, ...all].filter(({ sessionId }) => sessionId === wanted);
  const [match] = matches;
  const isAmbiguous = matches.some(({ sessionId }) => sessionId !== match?.sessionId);
  if (match && !isAmbiguous) return match;
  const problem = isAmbiguous ? 'several checkouts' : `no checkout${wanted ? ` of session "${wanted}"` : ''}`;
  const names = [...new Set(all.map(({ sessionId }) => JSON.stringify(sessionId)))].join(', ');
  const message = `Sandbox "${sandboxId}" has ${problem}.${names && ` Name one of its sessions: ${names}.`}`;
  throw new SandboxError(isAmbiguous ? 'InvalidInput' : 'NotFound', message);
}
