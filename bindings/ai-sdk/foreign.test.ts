import { spawnSync } from 'node:child_process';
import { createReadStream, existsSync, promises as fs } from 'node:fs';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { hostRepository } from '../../core/index.ts';
import { bench, sh } from '../../core/workspace/fixtures/repository.ts';
import { createWorkspace } from './index.ts';

const { directory, repository } = bench();

test('a plain session gives a binary patch that applies', async () => {
  const [cwd, path] = [directory(), repository()];
  const sandboxSession = {
    run: async ({ command }) => {
      const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { cwd, encoding: 'utf8' });
      return { exitCode: status, stdout, stderr };
    },
    readFile: async (file) => (existsSync(file.path) ? Readable.toWeb(createReadStream(file.path)) : null),
    writeFile: (file) => fs.writeFile(file.path, file.content),
  };
  const workspace = createWorkspace({ source: hostRepository({ path }) });
  const lease = workspace.open({ sessionId: 'a', sandboxSession });
  await workspace.onSession({ session: lease.sandboxSession, sessionWorkDir: `${cwd}/a` });
  await workspace.session('a').run('printf "\\000\\377$V" >bin', { env: { V: "'" } });
  sh(path, 'git apply', await workspace.session('a').changes());
  expect([...(await fs.readFile(`${path}/bin`))]).toEqual([0, 255, 39]);
  await lease.close();
  expect(existsSync(`${cwd}/a`)).toBe(false);
});
