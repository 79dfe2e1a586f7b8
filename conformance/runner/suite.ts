import type { Sandbox } from '../../core/index.ts';
import { type Case, operationsOf } from '../case.ts';
import { Mismatch, must, promptly, show } from '../support/assert.ts';
import { Context, freshId } from '../support/context.ts';
import { Inexpressible } from '../support/partly.ts';
import { Scope } from './scope.ts';
import type { CaseResult, ConformanceOptions } from './types.ts';

type Verdict = Pick<CaseResult, 'status' | 'message'>;

function verdictOn(error: unknown): Verdict {
  if (error instanceof Inexpressible) return { status: 'skipped', message: error.message };
  return { status: 'failed', message: error instanceof Mismatch ? error.message : show(error) };
}

/** Runs cases, a few at a time, in one shared sandbox. */
export class Suite {
  readonly #options: ConformanceOptions;
  readonly #limitMs: number;
  readonly #waiting: (() => void)[] = [];
  #freeSlots: number;
  #shared: Promise<Sandbox> | undefined;

  constructor(options: ConformanceOptions) {
    this.#options = options;
    this.#limitMs = options.timeoutMs ?? 30_000;
    this.#freeSlots = options.concurrency ?? 4;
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
    return { id, rule, checks, ...verdict, durationMs: Math.round(performance.now() - start) };
  }

  /** Destroys the shared sandbox, and throws if it cannot. */
  async close(): Promise<void> {
    // A failed create has been reported by every case.
    const destroyed = this.#shared?.then(
      (sandbox) => must(sandbox.destroy()),
      () => {},
    );
    if (destroyed) await promptly('Destroying the shared sandbox', destroyed, this.#limitMs);
  }

  async #judge(one: Case): Promise<Verdict> {
    const { skip, knownFailures, offers } = this.#options;
    const missing = operationsOf(one).find((operation) => offers !== undefined && offers[operation] === undefined);
    const reason = skip?.[one.id] ?? (missing && new Inexpressible(missing).message);
    if (reason) return { status: 'skipped', message: reason };

    const scope = new Scope(one, this.#limitMs, offers);
    const verdict = await promptly('The case', this.#attempt(one, scope), this.#limitMs).catch(verdictOn);
    const problems = await scope.close();
    if (problems.length > 0) return { status: 'failed', message: [verdict.message, ...problems].join('\n').trim() };

    const known = knownFailures?.[one.id];
    if (known === undefined || verdict.status === 'skipped') return verdict;
    return verdict.status === 'failed'
      ? { status: 'knownFailure', message: `${known} (${verdict.message})` }
      : {
          status: 'failed',
          message: `It passed, but is a known failure (${known}). Take it out of \`knownFailures\`.`,
        };
  }

  async #attempt(one: Case, scope: Scope): Promise<Verdict> {
    const { provider } = this.#options;
    this.#shared ??= must(provider.create({ id: freshId() }));
    const shared = await this.#shared;
    for (const [name, wanted] of Object.entries(one.when ?? {})) {
      if (Boolean(Reflect.get(shared.capabilities, name)) === wanted) continue;
      return { status: 'skipped', message: `It applies ${wanted ? 'with' : 'without'} the \`${name}\` capability.` };
    }
    const directory = `${shared.root}/${shared.id}/${one.id}`;
    const made = await must(shared.exec({ command: 'mkdir -p "$FOLDER"', env: { FOLDER: directory } }));
    if (made.exitCode !== 0) throw new Mismatch('Making the folder of the case', 'exit code 0', show(made));
    const context = new Context(scope, this.#options, shared, directory);
    for (const tool of one.tools ?? []) {
      const found = await context.exec('command -v "$TOOL"', { env: { TOOL: tool } });
      if (found.exitCode !== 0) return { status: 'skipped', message: `It needs \`${tool}\` in the sandbox.` };
    }
    await one.run(context);
    scope.claims.verify(one);
    return { status: 'passed' };
  }
}
