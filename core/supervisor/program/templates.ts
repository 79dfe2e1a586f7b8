import { EventEmitter, once } from 'node:events';
import type { Readable } from 'node:stream';
import type { Session } from '../../machine/host/program/session.ts';
import { renewalMs } from '../../sandbox/prune/use.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { abortedError, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Located, TemplateStep } from '../../support/generated/types.ts';
import { toolchainOf } from '../../workspace/template/toolchain.ts';
import type { Handlers } from '../generated/dispatch.ts';
import type { DirectoryPlacement } from '../store/placement.ts';
import { type Kinds, located } from './kinds.ts';

export type TemplateHandlers = Pick<Handlers, 'startTemplate' | 'finishTemplate'>;

/** A caller that prepares has a handle open, whose use it notes again and again. */
const longestSilenceMs = 3 * renewalMs;

/** A new sandbox whose caller has given up, or is gone, would belong to nobody. */
export async function forCaller(
  making: Fallible<DirectoryPlacement>,
  signal: AbortSignal | undefined,
): Promise<Located> {
  const placement = await unwrap(making);
  if (!signal?.aborted) return located(placement);
  await unwrap(placement.destroy());
  throw abortedError(signal);
}

/** A start from a template waits here, with the template's lock, while its caller prepares. A caller has one at most. */
export function templateHandlers(kinds: Kinds, session: Session, link: Readable): TemplateHandlers {
  const steps = new EventEmitter();
  const unwanted = new AbortController();
  let outcome: Promise<Located> | undefined;
  session.onEnd(() => unwanted.abort());

  async function prepareByCaller(placement: DirectoryPlacement): Promise<void> {
    // A link can die without a word, and would keep every other caller from the template.
    const silence = setTimeout(() => link.destroy(), longestSilenceMs);
    const heard = (): void => void silence.refresh();
    link.on('data', heard);
    try {
      const verdict = once(steps, 'finished', { signal: unwanted.signal });
      steps.emit('prepare', located(placement));
      const [succeeded] = await verdict;
      if (!succeeded) throw new SandboxError('TemplateFailed', 'The template failed.');
    } finally {
      link.off('data', heard);
      clearTimeout(silence);
    }
  }

  function nextStep(signal: AbortSignal | undefined): Promise<TemplateStep> {
    if (outcome === undefined)
      throw new SandboxError('ConnectionLost', 'The link dropped while the template was prepared. Try again.');
    if (signal?.aborted) unwanted.abort();
    signal?.addEventListener('abort', () => unwanted.abort());
    return Promise.race([
      outcome.then((sandbox) => ({ sandbox, toPrepare: false })),
      once(steps, 'prepare').then(([sandbox]) => ({ sandbox, toPrepare: true })),
    ]);
  }

  return {
    async startTemplate({ id, settings, template, signal }) {
      const { fromTemplate } = kinds.snapshots;
      if (!fromTemplate) throw new SandboxError('Unsupported', 'A template cannot be stored for a `root`.');
      const wanted = { id, settings, signal: unwanted.signal };
      // The identity tells of the caller's tools, and a set-up here uses this machine's.
      const identity = JSON.stringify([template.identity, toolchainOf([])]);
      const making = fromTemplate(wanted, { ...template, identity }, (placement) =>
        attempt(() => prepareByCaller(placement)),
      );
      outcome = forCaller(making, unwanted.signal);
      return nextStep(signal);
    },
    async finishTemplate({ succeeded, signal }) {
      steps.emit('finished', succeeded);
      return nextStep(signal);
    },
  };
}
