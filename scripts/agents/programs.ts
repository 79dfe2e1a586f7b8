import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { registryEnvironment } from './claude-code.ts';
import { projectRoot } from './isolated.ts';

/** The makers' own packages, in the releases that the presets were checked against. */
const packages = {
  claude: '@anthropic-ai/claude-code@2.1.358',
  codex: '@openai/codex@0.177.4',
  gemini: '@google/gemini-cli@0.72.0',
  opencode: 'opencode-ai@1.19.5',
};

/** Installs an agent as its users do, unless .cache/ holds it, and gives the real path of its program. */
export async function installedAgent(name: keyof typeof packages | 'pi'): Promise<string> {
  // The AI SDK's adapter for Pi brings it.
  if (name === 'pi') return realpathSync(join(projectRoot, 'node_modules/.bin/pi'));
  const prefix = join(projectRoot, '.cache', `agent-${name}-${packages[name].split('@').at(-1)}-${process.arch}`);
  if (!existsSync(prefix)) {
    await mkdir(dirname(prefix), { recursive: true });
    const partial = await mkdtemp(`${prefix}.partial-`);
    const home = join(partial, 'home');
    const env = { PATH: process.env.PATH, HOME: home, ...(await registryEnvironment()) };
    try {
      await execa('npm', ['install', '--global', '--prefix', join(partial, 'prefix'), packages[name]], {
        env,
        extendEnv: false,
      });
      await rename(join(partial, 'prefix'), prefix);
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
  }
  return realpathSync(join(prefix, 'bin', name));
}
