import { closeSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { limits } from '../../../../spec/limits.ts';
import { ignoring } from '../../../support/errors/convert.ts';
import { processRecord } from '../../../support/generated/checks.ts';
import type { ProcessSummary } from '../../../support/generated/types.ts';
import { decodeJson } from '../wire/frames.ts';
import { flushFolder } from './key-file.ts';
import { OutputLog, type OutputName, openToRead } from './output-log.ts';

/** The folder of a sandbox's directory that holds its logs. */
export const logsFolder = 'processes';

const recordName = 'process.json';
const outputNames = ['stdout', 'stderr'] as const;

/** Gives false if the disk refuses. A process must run all the same: it may be the one that frees the disk. */
function tryTo(write: () => void): boolean {
  try {
    write();
    return true;
  } catch {
    return false;
  }
}

function readRecord(directory: string): ProcessSummary[] {
  let fd: number | undefined;
  try {
    fd = openToRead(join(directory, recordName));
    const { format: _, ...summary } = decodeJson(processRecord, readFileSync(fd));
    return [summary];
  } catch {
    return [];
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** What is stored of detached processes: for each, a folder with its record and its outputs. */
export class Logs {
  readonly #directory: string;
  #loaded: { summaries: Map<string, ProcessSummary>; sizes: Map<string, number> } | undefined;

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** In the order in which they started. Those that an earlier host never saw end are `lost`. */
  get summaries(): ReadonlyMap<string, ProcessSummary> {
    return this.#load().summaries;
  }

  folderOf(id: string): string {
    return join(this.#directory, id);
  }

  /** Makes what is stored of a process outlast a power cut. */
  flush(id: string): void {
    tryTo(() => flushFolder(this.folderOf(id)));
  }

  /** For a process that has left no record. */
  presumeLost(summary: ProcessSummary): void {
    if (!this.summaries.has(summary.id)) this.#load().summaries.set(summary.id, { ...summary, lost: true });
  }

  /** Begins the logs of a process. */
  create(id: string): Record<OutputName, OutputLog> {
    this.#load();
    const directory = this.folderOf(id);
    // One level at a time, so that a destroyed sandbox's directory does not come back.
    for (const path of [this.#directory, directory]) tryTo(() => mkdirSync(path, { mode: 0o700 }));
    return { stdout: new OutputLog(directory, 'stdout'), stderr: new OutputLog(directory, 'stderr') };
  }

  open(id: string, name: OutputName): OutputLog {
    return OutputLog.load(this.folderOf(id), name);
  }

  /** Gives false if it is kept only in memory. */
  save(summary: ProcessSummary): boolean {
    this.#load().summaries.set(summary.id, summary);
    const path = join(this.#directory, summary.id, recordName);
    return tryTo(() => {
      rmSync(`${path}.new`, { force: true });
      writeFileSync(`${path}.new`, `${JSON.stringify({ format: 1, ...summary })}\n`, { mode: 0o600, flag: 'wx' });
      renameSync(`${path}.new`, path);
    });
  }

  forget(id: string): void {
    this.#load().summaries.delete(id);
    tryTo(() => rmSync(join(this.#directory, id, recordName), { force: true }));
  }

  /** Counts the outputs of a process that can write no more, and clears the oldest that are over the limit. */
  settle(id: string, bytes: number): void {
    const { sizes } = this.#load();
    if (bytes > 0) sizes.set(id, bytes);
    let total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    for (const [oldest, size] of sizes) {
      if (total <= limits.finishedLogBytes) return;
      for (const name of outputNames) this.open(oldest, name).clear();
      sizes.delete(oldest);
      total -= size;
    }
  }

  #load(): { summaries: Map<string, ProcessSummary>; sizes: Map<string, number> } {
    if (this.#loaded) return this.#loaded;
    let ids: string[] = [];
    try {
      ids = readdirSync(this.#directory).sort();
    } catch (error) {
      ignoring('ENOENT', 'ENOTDIR', 'EACCES')(error);
    }
    const stored = ids
      .flatMap((id) => readRecord(join(this.#directory, id)).filter((record) => record.id === id))
      .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
    const sizeOf = (id: string): number =>
      outputNames.map((name) => this.open(id, name)).reduce((sum, log) => sum + log.length - log.start, 0);
    this.#loaded = {
      summaries: new Map(stored.map((one) => [one.id, one.exit ? one : { ...one, lost: true }])),
      sizes: new Map(ids.map((id) => [id, sizeOf(id)])),
    };
    return this.#loaded;
  }
}
