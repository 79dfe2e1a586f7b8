import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hello } from '../../../support/generated/checks.ts';
import type { Hello, HostSettings } from '../../../support/generated/types.ts';
import { routesTo } from '../generated/dispatch.ts';
import { descriptorHandlers } from '../handlers/descriptors.ts';
import { fileHandlers } from '../handlers/files.ts';
import { portHandlers } from '../handlers/ports.ts';
import { processHandlers } from '../handlers/processes.ts';
import { terminalHandlers } from '../handlers/terminals.ts';
import { type HostNetwork, openNetwork } from '../network/network.ts';
import { Commands } from '../processes/commands.ts';
import { DetachedJobs } from '../processes/detached.ts';
import { logsFolder } from '../processes/logs.ts';
import { Once } from '../processes/once.ts';
import { Terminals } from '../terminals/terminals.ts';
import { decodeJson, encodeFrame, encodeJson, type Frame, FrameType, protocolVersion } from '../wire/frames.ts';
import { LaneFrame } from '../wire/lanes.ts';
import { Pipe, type Transport } from '../wire/pipe.ts';
import { Session } from './session.ts';
import { LastUse } from './use.ts';

const idleCheckMs = 1000;
/** Time for the last replies to leave, and for interrupted writes to remove their temporary files. */
const farewellMs = 200;

/** The state that the sessions of one sandbox share, and the decision to exit. */
export class Host {
  readonly root: string;
  readonly commands: Commands;
  readonly jobs: DetachedJobs;
  readonly once: Once;
  readonly terminals = new Terminals();
  /** Values that exist nowhere else. */
  readonly env = new Map<string, string>();
  readonly #sessions = new Map<string, Session>();
  /** The sessions that are not only looking. */
  readonly #users = new Set<Session>();
  readonly #network: HostNetwork;
  readonly #lastUse: LastUse;
  readonly #scratch: string;
  readonly #jailed: boolean;
  readonly #stopListening: () => void;
  readonly #idleCheck = setInterval(() => void this.#exitIfIdle().catch(() => {}), idleCheckMs);
  /** Those of callers. The gateway's is no reason to stay. */
  readonly #pipes = new Set<Pipe>();
  #exiting = false;
  /** What the last look at the processes found. With no caller, none can appear once there are none. */
  #processes: 'unknown' | 'some' | 'none' = 'unknown';

  constructor(settings: HostSettings, stopListening: () => void) {
    this.root = settings.root;
    this.#jailed = settings.gateway !== undefined;
    this.#network = openNetwork(settings);
    this.#stopListening = stopListening;
    this.#lastUse = new LastUse(settings);
    this.#scratch = join(settings.scratch, `host-${process.pid}-${Date.now()}`);
    this.commands = new Commands(settings, this.#scratch);
    this.jobs = new DetachedJobs(settings.logs ?? join(settings.scratch, logsFolder));
    this.once = new Once(this.root, this.jobs);
    process.once('exit', () => rmSync(this.#scratch, { recursive: true, force: true }));
  }

  accept(transport: Transport): void {
    const pipe = new Pipe(transport);
    this.#pipes.add(pipe);
    transport.once('close', () => this.#pipes.delete(pipe));
    pipe.listener = { frame: (frame) => this.#greet(pipe, frame), closed: () => {} };
  }

  async shutdown(): Promise<void> {
    if (this.#exiting) return;
    try {
      await this.terminals.terminateAll();
      await this.commands.killAll();
    } finally {
      // Later than the replies of the commands that were just killed, and than this call's own.
      setTimeout(() => this.#exit(), 1);
    }
  }

  #greet(pipe: Pipe, { type, id, payload }: Frame): void {
    const { outlet } = this.#network;
    if (type === LaneFrame.hello && outlet) {
      this.#pipes.delete(pipe);
      outlet.attach(pipe);
      outlet.beat(this.#lastUse.idleMs);
      return;
    }
    if (type !== FrameType.hello || id !== protocolVersion) {
      pipe.end(encodeFrame(FrameType.hello, protocolVersion, 0));
      return;
    }
    const greeting = decodeJson(hello, payload);
    const session = greeting.received === undefined ? this.#open(greeting) : this.#sessions.get(greeting.session);
    if (session === undefined) {
      pipe.end(encodeFrame(FrameType.bye, 0, 0));
      return;
    }
    const welcome = {
      received: session.received,
      envNames: [...this.env.keys()],
      redirected: this.#network.redirected,
    };
    pipe.write(encodeFrame(FrameType.hello, protocolVersion, 0, encodeJson(welcome)));
    session.attach(pipe, greeting.received ?? 0);
  }

  #open(greeting: Hello): Session {
    for (const [name, value] of Object.entries(greeting.env)) this.env.set(name, value);
    const session = new Session(greeting, (caller) =>
      routesTo({
        ...fileHandlers(this.root, () => this.env.get('TMPDIR') ?? caller.baseEnv.TMPDIR),
        ...descriptorHandlers(this.root, caller),
        ...processHandlers(this, caller),
        ...terminalHandlers(this, caller),
        ...portHandlers(caller, this.#jailed),
        listRefusals: async () => this.#network.refusals.list(),
        isInUse: async () => (await this.commands.anyAlive()) || this.#users.size > 0,
        shutdown: () => this.shutdown(),
      }),
    );
    this.#sessions.get(greeting.session)?.end();
    this.#sessions.set(greeting.session, session);
    session.onEnd(() => this.#sessions.delete(greeting.session));
    if (!greeting.looking) this.#countAsUse(session);
    return session;
  }

  #countAsUse(session: Session): void {
    this.#users.add(session);
    this.#lastUse.note();
    session.onEnd(() => {
      this.#users.delete(session);
      this.#processes = 'unknown';
      this.#lastUse.note();
    });
  }

  async #watchUse(): Promise<void> {
    if (this.#users.size > 0) return this.#lastUse.note();
    // The commands of a session that is only looking are no use either.
    if (this.#sessions.size > 0 || this.#processes === 'none') return;
    // One that was there at the last look has ended since.
    if (this.#processes === 'some') this.#lastUse.note();
    this.#processes = 'none';
    if (!(await this.commands.anyAlive().catch(() => true))) return;
    this.#processes = 'some';
    this.#lastUse.note();
  }

  get #needed(): boolean {
    if (this.#sessions.size > 0 || this.#pipes.size > 0) return true;
    return this.env.size > 0 && existsSync(this.root) && !this.#lastUse.isOverdue;
  }

  async #exitIfIdle(): Promise<void> {
    await this.#watchUse();
    this.#network.outlet?.beat(this.#lastUse.idleMs);
    if (this.#processes === 'some') return;
    if (!this.#needed && !(await this.commands.anyAlive()) && !this.#needed) this.#exit();
  }

  #exit(): void {
    this.#exiting = true;
    clearInterval(this.#idleCheck);
    this.#stopListening();
    this.#network.outlet?.close();
    for (const session of this.#sessions.values()) session.end();
    setTimeout(() => process.exit(), farewellMs).unref();
  }
}
