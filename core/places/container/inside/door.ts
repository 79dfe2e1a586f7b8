import { spawn } from 'node:child_process';
import { hash, source } from '../../../machine/host/bundle.js';
import { markerName } from '../../../machine/host/processes/tree.ts';
import type { Transport } from '../../../machine/host/wire/pipe.ts';
import { type Rows, rowsOf } from '../../../machine/shell/account.ts';
import type { HostSettings } from '../../../support/generated/types.ts';
import { childRun, stdioOf } from '../../launcher/run.ts';
import { awaitCue, complaints } from '../../link/cue.ts';
import type { RemoteChannel } from '../../link/remote.ts';
import { loader, packed } from '../../link/supervised/loader.ts';
import enter from './enter.sh.ts';
import { runtime } from './paths.ts';

/** What runs a program in a container, with its stdin. */
export type Exec = readonly [string, ...string[]];

/** `knock` has brought it there. */
export const hostFile = `${runtime}/host-${hash}.cjs`;

const cue = 'door';
const reportLimit = 4 * 1024 * 1024;
const refuseOldNode = `if (parseInt(process.versions.node) < 18) { console.log("${cue} old"); process.exit(); }`;

/** One script in a container. Nothing that it says is trusted. */
export class Visit {
  /** It keeps the caller's process alive until `unref`. */
  readonly stdio: Transport;
  /** Lets go of a script that has failed, and gives what it or the engine said. */
  readonly complaint: () => Promise<string>;
  readonly #channel: RemoteChannel;
  #report = '';

  static async begin([program, ...first]: Exec, script: string, args: readonly string[]): Promise<Visit> {
    const child = spawn(program, [...first, '/bin/sh', '-c', script, 'sandbay', ...args], { detached: true });
    const run = await childRun(child, 'use the other engine');
    const stdio = Object.assign(stdioOf(run), { ref: () => run.hold(true), unref: () => run.hold(false) });
    stdio.on('error', () => {}).once('close', stdio.unref);
    return new Visit({ stdio, stderr: run.stderr, exit: run.exit });
  }

  private constructor(channel: RemoteChannel) {
    this.#channel = channel;
    this.stdio = channel.stdio;
    this.complaint = complaints(channel);
  }

  /** The script's next line of one word, or `undefined` if it ends first. */
  word(signal: AbortSignal | undefined): Promise<string | undefined> {
    return awaitCue(this.#channel, `(?:^|\n)${cue}`, signal, undefined, (text) => {
      this.#report = (this.#report + text).slice(0, reportLimit);
    });
  }

  /** What it has reported so far. */
  get rows(): Rows {
    return rowsOf(Buffer.from(this.#report, 'latin1').toString(), cue);
  }
}

export interface Entry {
  readonly visit: Visit;
  /** `joined` if the visit now leads to the host. `enter.sh` and the host's `door.ts` have the others. */
  readonly word: string | undefined;
}

interface Knock {
  readonly settings: HostSettings;
  /** Whether to start a host if none runs. */
  readonly start: boolean;
  readonly signal: AbortSignal | undefined;
}

/** Reaches the container's host in one call of the engine, and brings its program along if that is not there. */
export async function knock(exec: Exec, asked: Knock, machine: 'host' | 'shell' = 'host'): Promise<Entry> {
  const { settings, start, signal } = asked;
  const door = [hostFile, JSON.stringify(settings), start ? 'start' : 'join'];
  const visit = await Visit.begin(exec, enter, [
    settings.token,
    markerName(settings.token),
    machine,
    refuseOldNode + loader,
    ...door,
  ]);
  let word = await visit.word(signal);
  if (word === 'missing') {
    visit.stdio.write(packed(source));
    word = await visit.word(signal);
  }
  if (word === 'ready') word = await visit.word(signal);
  if (word !== 'old' || machine === 'shell') return { visit, word };
  visit.stdio.destroy();
  return knock(exec, asked, 'shell');
}
