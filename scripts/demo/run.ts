// Runs main.ts against the scripted model, with nothing of the user's environment but PATH.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { local, native } from 'sandbay';
import { checkIsolation } from '../../core/supervisor/confine/availability.ts';
import { nodeArgv, projectRoot } from '../agents/isolated.ts';
import { startScriptedModel } from '../agents/scripted-model.ts';
import { script } from './script.ts';

const noJail = await checkIsolation();
const kind = noJail ? local : native;
const notice = noJail
  ? `The sandbox is \`local\`, which isolates nothing. ${noJail.problem} ${noJail.remedy}`
  : 'The sandbox is `native`: a jail with no network, which sees little of this machine.';

console.log(`Two real Pi agents work side by side on this repository, in one sandbox, and each returns a patch.
The model is scripted: it runs on loopback and needs no key. The agents, their tools and git are real.
Your files stay as they are. The code is in scripts/demo/main.ts.
${notice}
`);

// Ctrl-C reaches main.ts too, and this process stays to clean up after it.
process.on('SIGINT', () => {});

const model = await startScriptedModel(script);
const home = await mkdtemp(join(tmpdir(), 'sandbay-demo-'));
const [node, ...args] = nodeArgv(join(import.meta.dirname, 'main.ts'), kind().name);
const { failed } = await execa(node, args, {
  cwd: projectRoot,
  env: {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    XDG_STATE_HOME: home,
    PI_OFFLINE: '1',
    ANTHROPIC_API_KEY: model.apiKey,
    ANTHROPIC_BASE_URL: model.baseUrl,
  },
  extendEnv: false,
  stdio: ['ignore', 'inherit', 'inherit'],
  reject: false,
});
await model.close();
if (failed) {
  const provider = kind({ directory: join(home, 'sandbay', 'sandboxes') });
  for (const { id } of await provider.list().unwrapOr([])) await provider.destroy({ id });
}
await rm(home, { recursive: true, force: true });
process.exitCode = failed ? 1 : 0;
