import type { Sandbox } from '../../core/index.ts';
import type { Case } from '../case.ts';
import type { Subject } from '../frameworks/subject.ts';
import { Mismatch, must, promptly, show } from '../support/assert.ts';
import { Context, freshId } from '../support/context.ts';
import { Inexpressible } from '../support/partly.ts';
import { whyInapplicable, whyUnbound } from './applies.ts';
import { Scope } from './scope.ts';
import type { CaseResult, ConformanceOptions, Offers } from './types.ts';

type Verdict = Pick<CaseResult, 'status' | 'message'>;

const skipped = (message: string): Verdict => ({ status: 'skipped', message });
const interrupted = skipped('The run was interrupted.');

function verdictOn(error: unknown): Verdict {
  if (error instanceof Inexpressible) return skipped(error.message);
  return { status: 'failed', message: error instanceof Mismatch ? error.message : show(error) };
}

/** Runs cases, a few at a time, in one shared sandbox. */
export class Suite {
  readonly #subject: Omit<Subject, 'contract' | 'cases'>;
  readonly #options: Omit<ConformanceOptions, 'provider'>;
  readonly #offers: Offers | undefined;
  readonly #limitMs: number;
  readonly #id = freshId();
  readonly #waiting: (() => void)[] = [];
  readonly #interruption = Promise.withResolvers<Verdict>();
  readonly #interrupt = (): void => this.#interruption.resolve(interrupted);
  #freeSlots: number;
  #creating: Promise<Sandbox> | undefined;
  /** With a time limit of its own, so that a create that hangs is waited for once, not by every case. */
  #shared: Promise<Sandbox> | undefined;

  constructor(subject: Omit<Subject, 'contract' | 'cases'>, options: Omit<ConformanceOptions, 'provider'>) {
    this.#subject = subject;
    this.#options = options;
    this.#offers = options.offers ?? subject.offers;
    this.#limitMs = options.timeoutMs ?? 30_000;
    this.#freeSlots = options.concurrency ?? 4;
    options.signal?.addEventListener('abort', this.#interrupt);
  }

  async run(one: Case): Promise<CaseResult> {
    if (this.#freeSlots > 0) this.#freeSlots -= 1;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const start = performance.now();
    const verdict = await this.#judge(one);
    const next = this.#waiting.shift();
    if (next) next();
    else this.#freeSlots += 1;
    const { id, rule, checks } = one;
    const result = { id, rule, checks, ...verdict, durationMs: Math.round(performance.now() - start) };
    this.#options.onResult?.(result);
    return result;
  }

  /** Destroys the shared sandbox, and throws if it cannot. */
  async close(): Promise<void> {
    this.#options.signal?.removeEventListener('abort', this.#interrupt);
    // A failed create has been reported by every case.
    const destroyed = this.#creating?.then(
      (sandbox) => must(sandbox.destroy()),
      () => {},
    );
    if (destroyed) await promptly('Destroying the shared sandbox', destroyed, this.#limitMs);
  }

  async #judge(one: Case): Promise<Verdict> {
    const { skip, knownFailures, signal } = this.#options;
    if (signal?.aborted) return interrupted;
    const offers = this.#offers;
    const reason = skip?.[one.id] ?? whyUnbound(one, this.#subject, offers);
    if (reason) return skipped(reason);

    const scope = new Scope(one, this.#limitMs, offers);
    const ending = Promise.race([this.#attempt(one, scope), this.#interruption.promise]);
    const verdict = await promptly('The case', ending, this.#limitMs).catch(verdictOn);
    const problems = await scope.close();
    if (problems.length > 0) return { status: 'failed', message: [verdict.message, ...problems].join('\n').trim() };
    if (verdict.status === 'skipped') return verdict;

    const known = knownFailures?.[one.id];
    if (verdict.status === 'passed') {
      if (known === undefined) return verdict;
      return { status: 'failed', message: `It passed, but is a known failure (${known}). Take it off that list.` };
    }
    if (known !== undefined) return { status: 'knownFailure', message: `${known} (${verdict.message})` };
    return this.#subject.advised?.includes(one.id) ? { ...verdict, status: 'warning' } : verdict;
  }

  async #attempt(one: Case, scope: Scope): Promise<Verdict> {
    const { provider, needsPosix } = this.#subject;
    this.#creating ??= must(provider.create({ id: this.#id }));
    this.#shared ??= promptly('Creating the shared sandbox', this.#creating, this.#limitMs);
    const shared = await this.#shared;
    const has = (name: string): boolean => Boolean(Reflect.get(shared.capabilities, name));
    for (const [name, declared] of Object.entries(this.#options.capabilities ?? {})) {
      // A framework claims nothing that it has no word for.
      const claimed = name in shared.capabilities && has(name);
      if (claimed !== declared) throw new Mismatch(`The \`${name}\` capability`, `${declared}`, `${claimed}`);
    }
    const inapplicable = whyInapplicable(one, has);
    if (inapplicable) return skipped(inapplicable);
    const directory = `${shared.root}/${this.#id}/${one.id}`;
    const made = await must(shared.exec({ command: 'mkdir -p "$FOLDER"', env: { FOLDER: directory } }));
    if (made.exitCode !== 0) throw new Mismatch('Making the folder of the case', 'exit code 0', show(made));
    const context = new Context(scope, { provider, faults: this.#options.faults }, shared, directory);
    // An emulated shell has no process to signal.
    if (needsPosix?.includes(one.id) && (await context.exec('kill -0 $$')).exitCode !== 0) {
      return skipped('It needs a real POSIX shell, which the contract does not promise.');
    }
    for (const tool of one.tools ?? []) {
      const found = await context.exec('command -v "$TOOL"', { env: { TOOL: tool } });
      if (found.exitCode !== 0) return skipped(`It needs \`${tool}\` in the sandbox.`);
    }
    await one.run(context);
    scope.claims.verify(one);
    return { status: 'passed' };
  }
}
