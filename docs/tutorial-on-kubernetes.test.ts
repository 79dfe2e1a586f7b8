import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { bench } from '../core/workspace/fixtures/repository.ts';
import { images } from '../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../scripts/fixtures/cluster/use.ts';
import { quickStart } from '../scripts/fixtures/quick-start.ts';

const { directory, repository } = bench();
const bed = useCluster();
const project = join(import.meta.dirname, '..');
const [, code] = /^```ts no-run\n(.*?)^```$/ms.exec(readFileSync(join(project, 'docs/tutorial-cluster.md'), 'utf8'));

test('the tutorial’s task outlasts its service and its pod', async () => {
  const app = directory();
  mkdirSync(join(app, 'node_modules'));
  symlinkSync(project, join(app, 'node_modules/sandbay'));
  writeFileSync(join(app, 'service.mjs'), transformSync(code, { loader: 'ts', target: 'node22' }).code);
  const { name, kubeconfig } = bed.namespace;
  const env = { PATH: process.env.PATH, HOME: directory(), KUBECONFIG: kubeconfig };
  const node = execa({ cwd: repository('touch README.md'), env, extendEnv: false });
  const sandbay = (...args) => node`node ${project}/dist/cli.js ${args} --on k8s --namespace ${name}`;

  async function sendToNewService(body) {
    const settings = { env: { IMAGE: images.full, NAMESPACE: name, PORT: '0' }, reject: false, stderr: 'inherit' };
    const service = node(settings)`node ${quickStart} ${app}/service.mjs`;
    onTestFinished(() => service.kill());
    const { value } = await service[Symbol.asyncIterator]().next();
    const [, port] = /port: (\d+)/.exec(value);
    const answer = await (await fetch(`http://127.0.0.1:${port}/task-1`, { method: 'POST', body })).text();
    service.kill();
    return answer;
  }

  expect(await sendToNewService('echo one >> notes.txt')).toMatch(/^\+one\n$/m);
  await sandbay('stop', 'task-1');
  expect(await sendToNewService('echo two >> notes.txt')).toContain('+one\n+two\n');
  await sandbay('rm', 'task-1');
  await expect.poll(() => bed.namespace.admin('get', 'pods,pvc', '--output=name')).toBe('');
});
