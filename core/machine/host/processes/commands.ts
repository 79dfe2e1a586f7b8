import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { HostSettings } from '../../../support/generated/types.ts';
import { Command } from './command.ts';
import { Fifos } from './fifos.ts';
import { Group } from './group.ts';
import { type Launch, launch } from './launch.ts';
import { containerMemoryEvents, memoryWatcher } from './memory-kills.ts';
import { processTable } from './table.ts';
import { endTree, type KillOptions, markerName, membersOf, type Proof } from './tree.ts';

/** How often finished commands that left nothing running are forgotten. */
const forgetEvery = 256;

/** Every command of the sandbox that may still have a process. */
export class Commands {
  readonly #marker: string;
  readonly #fifos: Fifos;
  /** Where the sandbox has a pid namespace: which are its processes, also those that have shed every proof. */
  readonly #inNamespace: Proof | undefined;
  readonly #group: Group | undefined;
  readonly #watchMemory: ReturnType<typeof memoryWatcher>;
  readonly #commands = new Map<string, Command>();
  // Ids must differ from those of the sandbox's earlier hosts, whose processes may live on.
  readonly #idPrefix = `${Date.now().toString(36)}${process.pid.toString(36)}`;
  #started = 0;
  #running = 0;
  #stopping = false;

  constructor({ token, gateway, group, contained }: HostSettings, pipeDirectory: string) {
    this.#group = group && new Group(group);
    this.#watchMemory = memoryWatcher(contained ? containerMemoryEvents() : group?.memoryEvents);
    // A container's keeper shares the session of its init, and what the engine brings in has no parent there.
    if (contained)
      this.#inNamespace = ({ parent, session }) => parent === process.pid || (parent === 1 && session !== 1);
    else if (gateway) this.#inNamespace = ({ pid }) => pid !== 1;
    this.#marker = markerName(token);
    this.#fifos = new Fifos(pipeDirectory);
  }

  async start(request: Launch, timeoutMs: number | undefined, givenId?: string): Promise<Command> {
    if (this.#stopping) throw new SandboxError('Closed', 'The sandbox is stopping. Resume it to go on.');
    if (this.#running >= limits.processes) {
      throw new SandboxError(
        'LimitExceeded',
        `The sandbox already runs ${limits.processes} commands. Wait for one, or kill one.`,
      );
    }
    this.#started += 1;
    this.#running += 1;
    const id = givenId ?? `${this.#idPrefix}-${this.#started}`;
    if (this.#started % forgetEvery === 0) this.#survey().catch(() => {});
    try {
      const marked = { ...request, env: { ...request.env, [this.#marker]: id } };
      const lackedMemory = this.#watchMemory?.();
      const child = await launch(this.#group?.joining(marked) ?? marked, this.#fifos);
      const command = new Command(id, this.#marker, child, timeoutMs, lackedMemory);
      this.#commands.set(id, command);
      child.process.once('exit', () => {
        this.#running -= 1;
      });
      if (this.#stopping) command.abandon();
      return command;
    } catch (error) {
      this.#running -= 1;
      throw error;
    }
  }

  get(id: string): Command | undefined {
    return this.#commands.get(id);
  }

  /** An id that is no longer known can still be on processes that an earlier host started. */
  async kill(id: string, options: KillOptions): Promise<boolean> {
    const command = this.#commands.get(id);
    if (command === undefined) return endTree((entry) => entry.variable(this.#marker) === id, options);
    const killed = await command.kill(options);
    await command.ended;
    return killed;
  }

  async killAll(): Promise<void> {
    this.#stopping = true;
    await endTree(this.#anyOwns());
    await Promise.all([...this.#commands.values()].map((command) => command.ended));
  }

  async anyAlive(): Promise<boolean> {
    return this.#running > 0 || (await this.#survey()) || this.#running > 0;
  }

  /** Forgets the commands that have nothing left, and tells whether any process is. */
  async #survey(): Promise<boolean> {
    const finished = [...this.#commands.values()].filter((command) => command.exit !== undefined);
    const proof = this.#inNamespace ?? this.#anyOwns();
    const alive = membersOf(await processTable(), proof).filter((entry) => !entry.zombie);
    for (const command of finished) if (!alive.some(command.owns)) this.#commands.delete(command.id);
    return alive.length > 0;
  }

  #anyOwns(): Proof {
    const commands = [...this.#commands.values()];
    const bySession = new Map(commands.map((command) => [command.child.pid, command]));
    return (entry) => {
      if (entry.variable(this.#marker) !== undefined || bySession.get(entry.session)?.owns(entry)) return true;
      return entry.outputs().some((path) => this.#fifos.owns(path));
    };
  }
}
