import { attempt, unlessAborted, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { buildTimeoutMs, type Cli } from './cli.ts';
import { refOf, type WorkspaceName } from './names.ts';
import { agentOf, agentsOf, isBuilding, lookUp, pauses, type Row } from './status.ts';

export interface Waking {
  readonly mayStart: boolean;
  /** What its start-up script must have done. One that this call starts is at least waited for. */
  readonly script: 'anything' | 'ended' | 'succeeded';
  readonly timeoutMs: number;
  readonly signal: AbortSignal | undefined;
}

/** An agent stays in either of these states, and can be used. */
const scriptMishaps = new Map([
  ['start_error', 'failed'],
  ['start_timeout', 'ran out of time'],
]);

/** One workspace. A later one of the same name is another, and is never touched. */
export class CoderWorkspace {
  readonly id: string;
  readonly ref: string;
  readonly #cli: Cli;
  readonly #name: WorkspaceName;
  #row: Row | undefined;

  constructor(cli: Cli, name: WorkspaceName, row: Row) {
    this.id = row.id;
    this.ref = refOf(name);
    this.#cli = cli;
    this.#name = name;
    this.#row = row;
  }

  /** As of the last look, like `address`. */
  get state(): 'running' | 'stopped' | 'unreachable' | 'gone' {
    if (this.#row === undefined) return 'gone';
    if (this.#row.latest_build.status === 'stopped') return 'stopped';
    return this.address === undefined ? 'unreachable' : 'running';
  }

  /** What `coder ssh` takes, if the agent can be reached. */
  get address(): string | undefined {
    const agent = this.#row?.latest_build.status === 'running' ? agentOf(this.#row, this.#name.agent) : undefined;
    return agent?.status === 'connected' ? `${this.ref}.${agent.name}` : undefined;
  }

  async refresh(signal?: AbortSignal): Promise<void> {
    const row = await lookUp(this.#cli, this.#name, signal);
    this.#row = row?.id === this.id ? row : undefined;
  }

  /** Gives the address once the agent is ready. A finished build is not enough. */
  async wake({ mayStart, script, timeoutMs, signal }: Waking): Promise<string> {
    let pause = pauses(timeoutMs, signal);
    let started = false;
    for (; ; await this.refresh(signal)) {
      const row = this.#row;
      if (row === undefined) throw new SandboxError('NotFound', `The Coder workspace "${this.ref}" was deleted.`);
      const { status } = row.latest_build;
      // `coder start` asks a question while a build is pending.
      if (status !== 'running' && !isBuilding(row)) {
        if (started || !mayStart)
          throw this.#unusable(
            `is ${status}. Start it with \`coder start ${this.ref}\`. The \`coder\` provider can do that itself, given \`ensureStarted\`.`,
          );
        const starting = attempt(() => this.#cli.build(['start', this.ref]));
        const result = await unlessAborted(starting, signal);
        // Another caller may have started it first.
        if (result.isErr() && !/build is already active/i.test(result.error.message)) await unwrap(starting);
        started = true;
        pause = pauses(timeoutMs, signal);
        continue;
      }
      const awaited = this.#awaited(row, started && script === 'anything' ? 'ended' : script);
      if (awaited === undefined && this.address !== undefined) return this.address;
      if (await pause()) continue;
      const message = `The Coder workspace "${this.ref}" was not ready in ${timeoutMs} ms: ${awaited}. Raise \`readyTimeoutMs\`, or look at its logs.`;
      throw new SandboxError('Unavailable', message);
    }
  }

  stop(): Promise<void> {
    return this.#end('stop', () => !this.#row || this.state === 'stopped');
  }

  async delete(): Promise<void> {
    await this.#end('delete', () => !this.#row);
    this.#row = undefined;
  }

  async #end(command: string, done: () => boolean): Promise<void> {
    await this.#settle();
    if (done()) return;
    await this.#cli.build([command, this.ref]).catch(async (error) => {
      // Another caller may have done the same meanwhile.
      await this.refresh();
      await this.#settle();
      if (!done()) throw error;
    });
  }

  /** Coder refuses a build while another runs. */
  async #settle(): Promise<void> {
    const pause = pauses(buildTimeoutMs);
    while (this.#row && isBuilding(this.#row) && (await pause())) await this.refresh();
  }

  /** What is still missing. Throws if waiting cannot help. */
  #awaited(row: Row, script: Waking['script']): string | undefined {
    if (isBuilding(row)) return `its build is ${row.latest_build.status}`;
    const agent = agentOf(row, this.#name.agent);
    if (agent === undefined) {
      const names = agentsOf(row).map(({ name }) => name);
      if (names.length === 0) return 'it has no agent';
      const message = `The Coder workspace "${this.ref}" has no agent "${this.#name.agent}". It has ${names.join(', ')}.`;
      throw new SandboxError('NotFound', message);
    }
    if (agent.status !== 'connected') return `its agent’s status is ${agent.status}`;
    const state = agent.lifecycle_state;
    const mishap = scriptMishaps.get(state);
    if (mishap && script === 'succeeded')
      throw this.#unusable(`has a start-up script that ${mishap} (${state}). Mend its template.`);
    const ready = script === 'anything' || state === 'ready' || mishap !== undefined;
    return ready ? undefined : `its agent’s state is ${state}`;
  }

  #unusable(why: string): SandboxError {
    return new SandboxError('Unavailable', `The Coder workspace "${this.ref}" ${why}`, { retryable: false });
  }
}
