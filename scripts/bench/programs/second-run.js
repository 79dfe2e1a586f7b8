// Prints how long `sandbay run` takes to start its program once the set-up has run, after an edit to the source.
// It fails if such a run asks the registry for anything, or sees an old source.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { interleave, timed } from '../sample.js';

const top = fileURLToPath(new URL('../../../', import.meta.url));
const sandbay = join(top, JSON.parse(readFileSync(join(top, 'package.json'), 'utf8')).bin.sandbay);
const [project, store, copy] = ['project', 'store', 'copy'].map((name) => join(homedir(), name));
const run = promisify(execFile);

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** 200 packages of 100 files each. */
const tarballs = new Map();
for (let number = 0; number < 200; number += 1) {
  const name = `part-${number}`;
  const folder = join(homedir(), 'package');
  write(join(folder, 'package.json'), JSON.stringify({ name, version: '1.0.0' }));
  for (let file = 1; file < 100; file += 1)
    write(join(folder, `lib/${file % 10}/${file}.js`), `// ${name} ${file}\n`.repeat(300));
  tarballs.set(name, execFileSync('tar', ['-czf', '-', '-C', homedir(), 'package']));
}

let requests = 0;
const registry = createServer((request, response) => {
  requests += 1;
  const [, name, file] = request.url.split('/');
  const tarball = tarballs.get(name);
  if (!tarball) return response.writeHead(404).end();
  if (file) return response.end(tarball);
  const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
  const version = { name, version: '1.0.0', dist: { integrity, tarball: `${url}${name}/-/${name}-1.0.0.tgz` } };
  response.end(JSON.stringify({ name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }));
});
await once(registry.listen(0, '127.0.0.1').unref(), 'listening');
const url = `http://127.0.0.1:${registry.address().port}/`;
write(join(homedir(), '.npmrc'), `registry=${url}\n`);

const dependencies = Object.fromEntries([...tarballs.keys()].map((name) => [name, '1.0.0']));
write(join(project, 'package.json'), JSON.stringify({ name: 'project', dependencies }));
write(join(project, '.gitignore'), 'node_modules\n');
for (let file = 0; file < 1000; file += 1)
  write(join(project, `src/${file % 30}/${file}.js`), `// ${file}\n`.repeat(500));
const commit = 'git init -q && git add -A && git -c user.name=Bench -c user.email=bench@example.com commit -qm first';
const quietly = '--no-audit --no-fund --no-update-notifier';
await run('sh', ['-c', `npm install --package-lock-only ${quietly} && ${commit}`], { cwd: project });

let edits = 0;
async function timeToStart(storage = 'copied') {
  const edit = `edit ${++edits}`;
  write(join(project, 'src/0/0.js'), edit);
  const flags = ['--dirty', '--directory', store, '--setup', `npm ci ${quietly}`, '--out', join(homedir(), 'patch')];
  const program = ['cat', 'src/0/0.js', 'node_modules/part-0/package.json'];
  const began = performance.now();
  const child = spawn(process.execPath, [sandbay, 'run', ...flags, '--storage', storage, '--', ...program], {
    cwd: project,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let [time, printed] = [undefined, ''];
  const hear = (chunk) => {
    printed += chunk;
    if (printed.includes(edit)) time ??= performance.now() - began;
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', hear);
  const [code] = await once(child, 'close');
  if (code !== 0 || time === undefined) throw new Error(`The run failed, or missed "${edit}": ${printed}`);
  return time;
}

requests = 0;
await timeToStart();
if (requests < tarballs.size) throw new Error(`The first run made only ${requests} requests.`);
const [prepared] = readdirSync(join(store, '.snapshots'));
await timeToStart('layered');
requests = 0;

const start = await interleave(5, {
  ours: () => timeToStart(),
  async floor() {
    const time = await timed(() => run('cp', ['-a', join(store, '.snapshots', prepared), copy]));
    rmSync(copy, { recursive: true });
    return time;
  },
});
const layered = await interleave(5, { ours: () => timeToStart('layered'), floor: () => timeToStart() });
if (requests > 0) throw new Error(`The later runs made ${requests} requests to the registry.`);
console.log(JSON.stringify({ start, layered }));
