// Types the README's session into the built command, with the real Claude Code and a scripted model, and draws it.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { registryEnvironment } from '../agents/claude-code.ts';
import { projectRoot } from '../agents/isolated.ts';
import { installedAgent } from '../agents/programs.ts';
import { startScriptedModel } from '../agents/scripted-model.ts';
import { picture, type Step } from './picture.ts';

const [, session = ''] =
  /^```sh no-run\n(.*?)\n```$/ms.exec(readFileSync(join(projectRoot, 'README.md'), 'utf8')) ?? [];

const project = {
  '.gitignore': 'node_modules\n',
  '.npmrc': 'update-notifier=false\n',
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node test.js' }, dependencies: { ms: '2.1.3' } }),
  'wait.js': "import ms from 'ms';\nexport const seconds = (text) => ms(text) / 100;\n",
  'test.js':
    "import assert from 'node:assert';\nimport { seconds } from './wait.js';\nassert.equal(seconds('1m'), 60);\n",
};

const model = await startScriptedModel({
  'fix the test': [
    { tool: 'Bash', input: { command: "sed -i 's|/ 100|/ 1000|' wait.js && npm test" } },
    'A second has 1,000 ms, not 100. The test passes now.',
  ],
});
const home = mkdtempSync(join(tmpdir(), 'sandbay-recording-'));
const [cwd, bin] = [join(home, 'project'), join(home, '.local/bin')];
const env = {
  ...(await registryEnvironment()),
  PATH: `${bin}:${process.env.PATH}`,
  HOME: home,
  ANTHROPIC_API_KEY: model.apiKey,
  ANTHROPIC_BASE_URL: model.baseUrl,
};
const type = async (line: string): Promise<string> =>
  (await execa('sh', ['-c', `exec 2>&1; ${line}`], { cwd, env, extendEnv: false, stdin: 'ignore' })).stdout;

try {
  for (const folder of [cwd, bin]) mkdirSync(folder, { recursive: true });
  symlinkSync(await installedAgent('claude'), join(bin, 'claude'));
  symlinkSync(join(projectRoot, 'dist/cli.js'), join(bin, 'sandbay'));
  for (const [name, content] of Object.entries(project)) writeFileSync(join(cwd, name), content);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Example\nemail = example@example.invalid\n');
  await type('npm install --package-lock-only && git init -q -b main && git add . && git commit -qm Start');

  const steps: Step[] = [];
  for (const typed of session.split('\n').map((line) => line.replace(/ +#.*/, ''))) {
    steps.push({ typed, output: (await type(typed)).replaceAll(home, '~') });
  }
  // The picture is of a session that worked.
  await type('npm ci && npm test');
  writeFileSync(join(projectRoot, 'docs/session.svg'), picture(steps));
} finally {
  await model.close();
  rmSync(home, { recursive: true, force: true });
}
