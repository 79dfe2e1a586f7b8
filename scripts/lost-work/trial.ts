import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import * as sources from '../../core/index.ts';
import { type Job, type Library, must, work } from './caller.ts';
import { builtCommand, type Commands, cliOf, inProcess, type Printed, runArguments } from './commands.ts';
import type { Outcome } from './judge.ts';
import { type Ending, type Sequence, scriptsOf } from './sequence.ts';
import type { Stage } from './stage.ts';

interface Trial {
  readonly job: Job;
  readonly build: string;
  readonly library: Library;
  readonly commands: Commands;
}

/** The patch that the caller was given, and the message. */
type Ended = Pick<Printed, 'stdout' | 'stderr'>;

const libraryOf = (build: string): string => pathToFileURL(join(build, 'dist/index.js')).href;

async function dispose({ library, job }: Trial, closes: boolean): Promise<Ended> {
  const { sandbox, checkout, patch } = await work(library, job);
  if (closes) await must(checkout.close());
  let stderr = '';
  const listen = ({ message }: Error): void => {
    stderr += `${message}\n`;
  };
  process.on('warning', listen);
  await sandbox[Symbol.asyncDispose]();
  await sleep(0);
  process.off('warning', listen);
  return { stdout: patch, stderr };
}

/** The host needs a moment to see that its caller is dead. */
async function pruneAfterCrash({ library }: Trial): Promise<Ended> {
  const prune = (): Promise<readonly sources.PruneEntry[]> => must(library.local().prune({ olderThanMs: 0 }));
  for (let tries = 0; tries < 600 && (await prune()).some(({ outcome }) => outcome === 'running'); tries += 1)
    await sleep(100);
  return { stdout: '', stderr: '' };
}

const ways: Record<Ending, (trial: Trial) => Promise<Ended>> = {
  run: ({ commands, job }) => commands.run(job.id, job.last),
  dispose: (trial) => dispose(trial, false),
  close: (trial) => dispose(trial, true),
  async rm({ library, commands, job }) {
    const { sandbox, patch } = await work(library, job);
    await must(sandbox.close());
    return { stdout: patch, stderr: (await commands.rm(job.id)).stderr };
  },
  async prune(trial) {
    const args = [join(import.meta.dirname, 'caller.ts'), libraryOf(trial.build), JSON.stringify(trial.job)];
    const { signal, stderr } = await execa(process.execPath, args, { reject: false });
    if (signal !== 'SIGKILL') throw new Error(`The caller failed: ${stderr}`);
    return pruneAfterCrash(trial);
  },
  async killed(trial) {
    const { id, last, repository } = trial.job;
    const script = `(${last}); echo at-the-end; exec sleep 600`;
    const run = execa(process.execPath, [cliOf(trial.build), 'run', ...runArguments(id, script)], {
      cwd: repository,
      reject: false,
    });
    run.stderr.on('data', (chunk: Buffer) => chunk.includes('at-the-end') && run.kill('SIGKILL'));
    await run;
    return pruneAfterCrash(trial);
  },
};

/** Gets the work back as the docs and the messages say. */
async function retrieve({ commands, job }: Trial, ended: Ended): Promise<Pick<Outcome, 'retrieved' | 'failures'>> {
  const { id, repository } = job;
  const all = await commands.diff(id, true);
  // A build from before `--all` refuses it.
  const patch = all.failed ? await commands.diff(id, false) : all;
  const lines = [...new Set(`${ended.stderr}\n${patch.stderr}`.match(/(?<=`)sandbay exec .*(?=`$)/gm))];
  const pasted = lines.length > 0 ? await commands.paste(id, lines) : undefined;
  const check = { cwd: repository, input: patch.stdout, reject: false };
  const applied = await execa('git', ['apply', '--check', '--allow-empty'], check);
  // A closed session that changed nothing leaves nothing to give.
  const asked = /no (sandbox|local sandbox|checkout)/.test(patch.stderr) ? undefined : patch;
  return {
    retrieved: `${patch.stdout}\n${pasted?.stdout ?? ''}`,
    failures: [asked, pasted, applied].flatMap((one) => (one?.failed ? one.stderr : [])),
  };
}

/** Runs one sequence on these sources and their build, or wholly on `otherBuild`. */
export async function runTrial(stage: Stage, sequence: Sequence, otherBuild?: string): Promise<Outcome> {
  const { repository, directory } = stage;
  const id = `sequence-${sequence.index}`;
  const outside = join(directory, id);
  mkdirSync(outside);
  const readsAtEnd = sequence.readAfter === sequence.steps.length;
  const build = otherBuild ?? join(import.meta.dirname, '../..');
  const trial: Trial = {
    job: { id, repository, readsAtEnd, ...scriptsOf(sequence, outside) },
    build,
    library: otherBuild ? await import(libraryOf(build)) : sources,
    commands: otherBuild || sequence.throughCommand ? builtCommand(build, repository) : inProcess(repository),
  };
  const provider = trial.library.local();
  try {
    const ended = await ways[sequence.ending](trial);
    const gone = (await must(provider.list())).length === 0;
    const oracle = existsSync(join(outside, 'oracle')) ? readFileSync(join(outside, 'oracle'), 'utf8') : '';
    return { oracle, mayGo: readsAtEnd, gone, delivered: ended.stdout, ...(await retrieve(trial, ended)) };
  } finally {
    await provider.destroy({ id });
    for (const path of [outside, join(directory, 'state/sandbay/saved')])
      rmSync(path, { recursive: true, force: true });
  }
}
