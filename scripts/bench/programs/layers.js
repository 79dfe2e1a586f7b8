// Prints how soon a layered fork has its first result, and the disk that it takes, for large and small dependencies.
import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { native, unwrap } from 'sandbay';
import { median, timed } from '../sample.js';

const run = promisify(execFile);
const scratch = mkdtempSync(join(tmpdir(), 'layers-'));
const provider = native({ directory: join(scratch, 'store'), storage: 'layered' });
const [samples, large, small] = [3, 100_000, 10_000];

const write = `
  const { mkdirSync, writeFileSync } = require('node:fs');
  const [top, count] = process.argv.slice(1);
  for (let n = 0; n < count; n += 1) {
    const folder = top + '/' + Math.floor(n / 20);
    if (n % 20 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(folder + '/' + n + '.js', ('// ' + n + '\\n').repeat(100));
  }`;
const setUp = `set -e; git init -q; echo node_modules >.gitignore; node -e "$1" src 3000; git add .; node -e "$1" node_modules "$2"`;
const argvFor = (count) => ['sh', '-c', setUp, 'sh', write, `${count}`];

async function exec(sandbox, argv) {
  const { exitCode, stderr } = await unwrap(sandbox.exec({ argv }));
  if (exitCode !== 0) throw new Error(stderr);
}

const mebibytes = async (path) => Number.parseInt((await run('du', ['-sk', path])).stdout, 10) / 1024;

/** What earlier steps wrote or removed is on the disk before a clock starts. */
async function settled(work) {
  await run('sync', ['-f', scratch]);
  return timed(work);
}

let disk;
async function timeToResult(start, measure = settled) {
  let copy;
  const time = await measure(async () => {
    copy = await unwrap(start());
    await exec(copy, ['cat', 'node_modules/0/0.js', 'src/0/0.js']);
  });
  disk = await mebibytes(dirname(copy.root));
  await unwrap(copy.destroy());
  return time;
}

/** The sizes take turns, so that a change in load falls on both. */
async function bySize(measure) {
  const [ours, floor] = [[], []];
  while (ours.length < samples) {
    floor.push(await measure(small));
    ours.push(await measure(large));
  }
  return { ours: median(ours), floor: median(floor) };
}

async function withSource(count, use) {
  const source = await unwrap(provider.create());
  try {
    await exec(source, argvFor(count));
    return await use(source);
  } finally {
    await unwrap(source.destroy());
  }
}

async function fromTemplates() {
  const sources = new Map();
  for (const count of [small, large]) {
    const template = { identity: `${count}`, prepare: ({ sandbox }) => exec(sandbox, argvFor(count)) };
    sources.set(count, await unwrap(provider.create({ template })));
  }
  const project = mkdtempSync(join(scratch, 'project-'));
  await run('sh', argvFor(large).slice(1), { cwd: project });
  const copies = [];
  const prepared = await bySize(async (count) => {
    if (count === large) copies.push(await settled(() => run('cp', ['-a', project, `${project}-${copies.length}`])));
    return timeToResult(() => sources.get(count).fork());
  });
  for (const source of sources.values()) await unwrap(source.destroy());
  const fork = { ours: prepared.ours, floor: median(copies) };
  return { prepared, fork, disk: { ours: disk, floor: await mebibytes(project) } };
}

async function afterInstalls() {
  const installed = await bySize((count) => withSource(count, (source) => timeToResult(() => source.fork())));
  const unflushed = await withSource(large, (source) => timeToResult(() => source.fork(), timed));
  return { installed, unflushed: { ours: unflushed, floor: installed.ours } };
}

console.log(JSON.stringify(await (process.argv[2] === 'template' ? fromTemplates() : afterInstalls())));
