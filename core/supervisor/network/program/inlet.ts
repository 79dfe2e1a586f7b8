import { execFile, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignore, messageOf } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { escapeMessage } from '../../../support/escape-controls.ts';
import type { GatewayInlet } from '../../../support/generated/types.ts';
import { joinStreams } from '../../../support/streams/join.ts';
import { serveInlet } from './inlet-pipe.ts';

/** A host beats every second, but not while a snapshot has it paused. They are counted, since a laptop sleeps. */
const silentSeconds = 120;
const probeMs = 30_000;
const [shortestPauseMs, longestPauseMs] = [100, 30_000];
/** A container stops about a second after its host, unless another `exec` comes in. */
const afterExitMs = 2000;
/** For an engine that does not answer to count as one whose containers have stopped: about ten minutes. */
const unansweredProbes = 24;
/** For a command that was let go of to close its end in the container. */
const farewellMs = 2000;

type State = 'running' | 'stopped' | 'gone';

/** Gives `undefined` if the engine does not answer. */
function probe({ engine, container, env }: GatewayInlet): Promise<State | undefined> {
  const [program = '', ...first] = engine;
  const args = [...first, 'container', 'inspect', '--format={{.State.Running}}', container];
  return new Promise((resolve) => {
    execFile(program, args, { env, timeout: probeMs, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
      if (error) resolve(/no such (container|object)/i.test(stderr) ? 'gone' : undefined);
      else resolve(stdout.trim() === 'true' ? 'running' : 'stopped');
    });
  });
}

/** Keeps a pipe open into a container, which shares no socket with its gateway, for as long as that runs. */
export class Inlet {
  /** The container's, as far as is known. */
  state: State = 'running';
  /** When the sandbox last had a caller or a process, by its host's word. */
  usedAt = 0;
  readonly #proxySocket: string;
  readonly #events = new EventEmitter().setMaxListeners(0);
  #way: GatewayInlet;
  #isOpen = false;
  #lastWords = '';
  /** Fires when a caller has just reached the host, which outdates what the engine said before. */
  #called = new AbortController();

  constructor(way: GatewayInlet, proxySocket: string) {
    this.#way = way;
    this.#proxySocket = proxySocket;
    void this.#keepOpen();
  }

  /** Resolves once the pipe is open. The latest caller's way in is the one that is used from now on. */
  async open(way: GatewayInlet): Promise<void> {
    this.#way = way;
    for (let tries = 0; tries < 3 && !this.#isOpen; tries += 1) {
      this.state = 'running';
      this.#called.abort();
      await once(this.#events, 'tried');
    }
    if (this.#isOpen) return;
    const said = escapeMessage(this.#lastWords.trim());
    throw new SandboxError('Unavailable', `The gateway cannot reach the container, so it has no network. ${said}`);
  }

  async #keepOpen(): Promise<never> {
    for (let pauseMs = shortestPauseMs; ; ) {
      const began = performance.now();
      const orderly = await this.#carry().catch((error) => {
        this.#lastWords = messageOf(error);
      });
      // A far end that breaks each pipe at once must not keep the engine busy.
      pauseMs = performance.now() - began > 10_000 ? shortestPauseMs : Math.min(pauseMs * 2, longestPauseMs);
      this.#isOpen = false;
      this.#called = new AbortController();
      this.#events.emit('tried');
      await this.#untilRunning(orderly ? afterExitMs : pauseMs, this.#called.signal);
    }
  }

  async #untilRunning(firstPauseMs: number, signal: AbortSignal): Promise<void> {
    const called = once(signal, 'abort').then(() => 'running' as const);
    for (let [pauseMs, unanswered] = [firstPauseMs, 0]; ; pauseMs = Math.min(pauseMs * 2, longestPauseMs)) {
      await sleep(pauseMs, undefined, { signal }).catch(ignore);
      const state = signal.aborted ? 'running' : await Promise.race([called, probe(this.#way).catch(() => undefined)]);
      unanswered = state ? 0 : unanswered + 1;
      this.state = state ?? (unanswered < unansweredProbes ? this.state : 'stopped');
      if (state === 'running') return;
    }
  }

  /** Resolves when the pipe has ended: `true` if the host said that it exits. */
  async #carry(): Promise<boolean> {
    const { engine, container, door, env } = this.#way;
    const [program = '', ...first] = engine;
    // The image's own options could stop the door from starting, or make it print.
    const flags = ['-i', '--detach-keys=', '--env=NODE_OPTIONS='];
    const child = spawn(program, [...first, 'exec', ...flags, container, ...door], { env });
    await once(child, 'spawn');
    this.#lastWords = '';
    child.on('error', ignore).stderr.on('data', (bytes: Buffer) => {
      this.#lastWords = (this.#lastWords + bytes.subarray(-1000)).slice(-1000);
    });
    const transport = joinStreams(child.stdout, child.stdin, () => {
      child.stdin.destroy();
      child.stdout.destroy();
      setTimeout(() => child.kill('SIGKILL'), farewellMs);
    });
    let silent = 0;
    const watch = setInterval(() => ++silent > silentSeconds && transport.destroy(), 1000);
    return new Promise((resolve) => {
      serveInlet(transport, this.#proxySocket, {
        beat: (idleMs) => {
          silent = 0;
          this.usedAt = Date.now() - idleMs;
          this.#isOpen = true;
          this.#events.emit('tried');
        },
        closed: (orderly, violation) => {
          clearInterval(watch);
          if (violation) this.#lastWords += ` Its host broke the protocol: ${messageOf(violation)}.`;
          resolve(orderly);
        },
      });
    });
  }
}
