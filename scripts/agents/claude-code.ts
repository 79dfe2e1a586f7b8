import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createClaudeCode } from '@ai-sdk/harness-claude-code';
import { execa } from 'execa';
import { type Mount, nodeArgv, projectRoot, runIsolated } from './isolated.ts';

/** How this machine reaches its registry, and nothing else of the caller's. */
export async function registryEnvironment(): Promise<Record<string, string>> {
  const { stdout: registry } = await execa('npm', ['config', 'get', 'registry'], { cwd: projectRoot });
  const route = Object.entries(process.env).flatMap(([name, value]) =>
    value !== undefined && /^(NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY)$/i.test(name) ? [[name, value]] : [],
  );
  return { ...Object.fromEntries(route), npm_config_registry: registry };
}

async function install(cache: string, bootstrapDir: string): Promise<void> {
  await mkdir(dirname(cache), { recursive: true });
  const partial = await mkdtemp(`${cache}.partial-`);
  try {
    const env = await registryEnvironment();
    await runIsolated(nodeArgv(join(import.meta.dirname, 'bootstrap-claude-code.ts'), ...Object.keys(env)), {
      env,
      network: true,
      mounts: [{ from: partial, to: bootstrapDir, writable: true }],
    });
    await rename(partial, cache).catch((error) => {
      // Another test file may have finished the same install first.
      if (!existsSync(cache)) throw error;
    });
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

/**
 * Runs the adapter's bootstrap, which needs the registry, unless .cache/ holds its result. With the mount that this
 * gives, the harness finds Claude Code installed, and needs no network.
 */
export async function installedClaudeCode(): Promise<Mount> {
  const recipe = await createClaudeCode().getBootstrap?.();
  if (recipe === undefined) throw new Error('The Claude Code adapter no longer has a bootstrap to cache.');
  const harness = await import('@ai-sdk/harness/package.json', { with: { type: 'json' } });
  const key = JSON.stringify([recipe, harness.default.version, process.arch]);
  const cache = join(
    projectRoot,
    '.cache',
    `claude-code-${createHash('sha256').update(key).digest('hex').slice(0, 12)}`,
  );
  if (!existsSync(cache)) await install(cache, recipe.bootstrapDir);
  return { from: cache, to: recipe.bootstrapDir };
}
