import { errAsync, okAsync } from 'neverthrow';
import { attempt, type Fallible, unlessAborted, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Checkout, Provider, Sandbox } from '../support/generated/types.ts';
import { boundToolOutput } from '../tools/bound/bound-tool-output.ts';
import { toolsetOf } from '../tools/coding-tools.ts';
import { bashDefinition } from '../tools/commands/bash.ts';
import { cancelledNote } from '../tools/commands/cancelled.ts';
import { toolNamed } from '../tools/for-frameworks.ts';
import { formatter } from '../tools/format/formatter.ts';
import * as definitions from '../tools/generated/definitions.ts';
import type { Tool, Toolset } from '../tools/types.ts';
import { listCheckouts } from '../workspace/find.ts';
import { findingsOf } from '../workspace/saved/findings.ts';
import { keep as keepOnPurpose } from '../workspace/saved/keep.ts';
import { noteChange } from '../workspace/size.ts';
import { withStock } from '../workspace/stock/stock.ts';
import { resumeWithAccess } from './access.ts';
import { type Blocked, type BlockedWatch, watchBlocked } from './blocked.ts';
import type { Company } from './company.ts';
import { createForPlan, type SetupObserver } from './fresh.ts';
import type { Wish } from './last-will.ts';
import type { Plan } from './plan/settle.ts';
import { type HeldPorts, holdRemembered } from './ports/hold.ts';
import { resupply } from './resupply.ts';
import { type StartPlace, startPlace } from './start-place.ts';

export interface VisitPlan extends Plan, SetupObserver {
  readonly provider: Provider;
  readonly id: string;
  /** The user chose the id: the sandbox is resumed if it exists, and is never removed. */
  readonly named: boolean;
  /** The user chose the source, so a checkout that is there already must be of it. */
  readonly sourceChosen: boolean;
  /** Tells of a blocked host, and words it for the client. */
  readonly onBlocked: (blocked: Blocked) => string | undefined;
  /** Tells the user what a kept sandbox lacks, and where its ports are. */
  readonly onNotice: (notice: string) => void;
  /** Tells of a failure to open, and words it for the client. */
  readonly onFailure: (error: SandboxError) => SandboxError;
  /** The other clients of the same sandbox. */
  readonly company: Company;
  /** Records what must happen should this process be killed. */
  readonly will: (wish: Wish) => Promise<void>;
}

type Surroundings = Pick<Plan, 'env' | 'subfolder'>;

interface Opened {
  readonly sandbox: Sandbox;
  readonly tools: Toolset;
  readonly blocked: BlockedWatch;
}

/** What a client is told of before the checkout is open. */
export const offeredTools: readonly Omit<Tool, 'execute'>[] = Object.values({
  ...definitions,
  bash: bashDefinition({}),
});

/** Whether someone else, such as `sandbay shell`, left any work in the sandbox. */
const holdsWork = (sandbox: Sandbox): Fallible<boolean> =>
  withStock(sandbox, (stock) => {
    const { stranded, saved, unsaved } = findingsOf(stock);
    return okAsync([stranded, saved, unsaved].flat().length > 0 || stock.sessions.some(({ patch }) => patch));
  });

/** One client's stay in a checkout. It opens in the background, and a call waits for that. */
export class Visit {
  readonly #plan: VisitPlan;
  readonly #leaving = new AbortController();
  readonly #calls = new Set<Fallible<string>>();
  /** For the next result. */
  readonly #notices: string[] = [];
  #opening: Fallible<Opened> | undefined;
  #ports: HeldPorts | undefined;
  #exists = false;
  #used = false;
  #failed = false;

  constructor(plan: VisitPlan) {
    this.#plan = plan;
    void this.#opened();
  }

  /** Whether the latest try to open failed. The next call tries again. */
  get failed(): boolean {
    return this.#failed;
  }

  call(name: string, input: unknown, given: AbortSignal): Fallible<string> {
    const signal = AbortSignal.any([given, this.#leaving.signal]);
    const opening = this.#opened();
    const call = attempt(async () => {
      const { sandbox, tools, blocked } = await unwrap(unlessAborted(opening, signal));
      const tool = toolNamed(tools, name);
      if (!tool.readOnly) {
        this.#used = true;
        await this.#plan.will('stop');
      }
      const result = await tool.execute(input, { signal });
      if (result.isOk()) {
        await blocked.catchUp();
        if (!signal.aborted) return this.#withNotices(result.value);
        // The client drops this result, and calling again would not give it.
        if (!tool.readOnly || name === definitions.bashOutput.name) {
          this.#notices.push(cancelledNote(`An earlier ${name} call was cancelled too late. It gave:`, result.value));
        }
        return result.value;
      }
      // Someone stopped the sandbox, or the link broke. The call may have had its effect, so it is not repeated.
      if (['Closed', 'ConnectionLost'].includes(result.error.code) && this.#opening === opening) {
        this.#opening = undefined;
        const ports = this.#ports;
        void sandbox.close().map(() => ports?.release());
      }
      if (signal.aborted || this.#notices.length === 0) throw result.error;
      throw new SandboxError(result.error.code, this.#withNotices(result.error.message), { cause: result.error });
    });
    this.#calls.add(call);
    void call.then(() => this.#calls.delete(call));
    return call;
  }

  /** Ends every process unless another client stays, and gives whether the sandbox is kept. In doubt it is. */
  leave(): Fallible<boolean> {
    const { provider, id, named, company, will } = this.#plan;
    this.#leaving.abort();
    return attempt(async () => {
      await Promise.all(this.#calls);
      const opened = (await this.#opening)?.unwrapOr(undefined);
      if (opened && this.#used) await noteChange(opened.sandbox);
      if (await company.leave()) {
        await opened?.sandbox.close();
        await this.#ports?.release();
        await will('nothing');
        return this.#exists;
      }
      const hasWork = async (): Promise<boolean> => !opened || holdsWork(opened.sandbox).unwrapOr(true);
      // What a tool wrote may lie where no stock looks, as in HOME.
      const keep = this.#exists && (named || this.#used || (await hasWork()));
      if (opened) await unwrap(keep ? opened.sandbox.stop() : opened.sandbox.destroy());
      else if (this.#exists) await unwrap(keep ? provider.stop({ id }) : provider.destroy({ id }));
      await this.#ports?.release();
      await will('nothing');
      return keep;
    });
  }

  #withNotices(text: string): string {
    return [text, ...this.#notices.splice(0)].join('\n');
  }

  #opened(): Fallible<Opened> {
    this.#opening ??= attempt(() => this.#open()).mapErr(async (error) => {
      // Nobody must leave the stop to a client that has nothing open.
      if (!this.#exists) await this.#plan.company.leave();
      this.#opening = undefined;
      if (this.#leaving.signal.aborted) return error;
      this.#failed = true;
      return this.#plan.onFailure(error);
    });
    return this.#opening;
  }

  async #open(): Promise<Opened> {
    const { provider, id, named, env, access, company, will } = this.#plan;
    const input = { id, env, signal: this.#leaving.signal };
    await company.join();
    await will(named || this.#used ? 'stop' : 'rm');
    let isNew = false;
    const create = (): Fallible<Sandbox> => {
      isNew = true;
      return createForPlan(provider, this.#plan, { ...input, program: 'mcp' }, this.#plan);
    };
    const sandbox = await unwrap(
      named || this.#exists
        ? resumeWithAccess(provider, input, access).orElse((error) =>
            error.code === 'NotFound' && !this.#exists ? create() : errAsync(error),
          )
        : create(),
    );
    if (named) await keepOnPurpose(sandbox);
    const supplied = isNew ? this.#plan : await this.#resupply(sandbox);
    const checkout = await this.#checkOut(sandbox, isNew).andThrough(() => attempt(() => this.#holdPorts(sandbox)));
    if (checkout.isErr()) {
      await (isNew ? sandbox.destroy() : sandbox.close());
      throw checkout.error;
    }
    this.#exists = true;
    this.#failed = false;
    const place = { checkout: checkout.value };
    const started = await this.#startIn(sandbox, checkout.value.directory, supplied);
    const hooks = this.#plan.formats ? formatter() : [];
    const onCancelled = (note: string): void => void this.#notices.push(note);
    const tools = boundToolOutput(toolsetOf({ ...place, env: started.env, hooks }, onCancelled), place);
    const blocked = await watchBlocked(sandbox, (host) => {
      const notice = this.#plan.onBlocked(host);
      if (notice) this.#notices.push(notice);
    });
    return { sandbox, tools, blocked };
  }

  async #holdPorts(sandbox: Sandbox): Promise<void> {
    await this.#ports?.release();
    this.#ports = await holdRemembered(sandbox, this.#plan.entries, this.#exists);
    for (const notice of this.#ports.notices) this.#plan.onNotice(notice);
  }

  /** Every tool's paths start from the top, so the model is only told of the subfolder. Its `.venv` is active. */
  #startIn(sandbox: Sandbox, top: string, { env, subfolder }: Surroundings): Promise<Pick<StartPlace, 'env'>> {
    const notice = `The user works in the folder ${JSON.stringify(subfolder)} of this checkout.`;
    return startPlace(sandbox, top, subfolder, env)
      .andTee(() => subfolder && this.#notices.push(notice))
      .orElse(() => startPlace(sandbox, top, '', env))
      .unwrapOr({ env });
  }

  async #resupply(sandbox: Sandbox): Promise<Surroundings> {
    const { notices, ...supplied } = await unwrap(resupply(sandbox, this.#plan).orTee(() => sandbox.close()));
    for (const notice of notices) this.#plan.onNotice(notice);
    return supplied;
  }

  #checkOut(sandbox: Sandbox, isNew: boolean): Fallible<Checkout> {
    const { workspace, sourceChosen } = this.#plan;
    return (isNew ? okAsync([]) : listCheckouts(sandbox)).andThen(([first, other]) => {
      const found = other ? undefined : first?.sessionId;
      const resume = found !== undefined && !sourceChosen;
      return workspace.open({ sessionId: found ?? 'mcp', sandbox, resume, signal: this.#leaving.signal });
    });
  }
}
