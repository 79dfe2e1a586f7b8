import { isOnPath } from '../../../supervisor/toolchains/managers.ts';
import { attempt } from '../../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { EngineAddress } from '../../../support/generated/types.ts';
import { ask, notInstalled } from './command.ts';

type Name = EngineAddress['name'];

async function dockerAddress(signal: AbortSignal | undefined): Promise<EngineAddress> {
  const name = 'docker';
  if (process.env.DOCKER_HOST) return { name, host: process.env.DOCKER_HOST };
  const format = '{{.Name}} {{.Endpoints.docker.Host}}';
  const shown = await attempt(() => ask({ name }, 'name its context', ['context', 'inspect', '-f', format], signal));
  checkAborted(signal);
  // Podman's stand-in for `docker` has no contexts.
  const [, context, host] = /^(\S+) (.+)$/.exec(shown.unwrapOr('')) ?? [];
  // What `default` stands for depends on DOCKER_HOST.
  return context === 'default' ? { name, host } : { name, context };
}

async function podmanAddress(signal: AbortSignal | undefined): Promise<EngineAddress> {
  const name = 'podman';
  const { CONTAINER_CONNECTION: context, CONTAINER_HOST: host } = process.env;
  if (context) return { name, context };
  if (host) return { name, host };
  // Elsewhere Podman is always remote.
  if (process.platform === 'linux') return { name };
  const args = ['system', 'connection', 'list', '--format', '{{if .Default}}{{.Name}}{{end}}'];
  return { name, context: (await ask({ name }, 'list its connections', args, signal)) || undefined };
}

const addressOf = (name: Name, signal: AbortSignal | undefined): Promise<EngineAddress> =>
  name === 'docker' ? dockerAddress(signal) : podmanAddress(signal);

/** The engine that the user's own command would reach now. It is asked whether it answers only if there are two. */
export async function chooseEngine(named: Name | undefined, signal?: AbortSignal): Promise<EngineAddress> {
  const [only, ...others] = named ? [named] : (['docker', 'podman'] as const).filter(isOnPath);
  if (only === undefined) throw notInstalled('`docker` or `podman`');
  if (others.length === 0) return addressOf(only, signal);
  const failures: string[] = [];
  for (const name of [only, ...others]) {
    const answering = await attempt(async () => {
      const engine = await addressOf(name, signal);
      await ask(engine, 'tell its version', ['version'], signal);
      return engine;
    });
    if (answering.isOk()) return answering.value;
    checkAborted(signal);
    failures.push(answering.error.message);
  }
  throw new SandboxError('Unavailable', `Neither Docker nor Podman answers.\n${failures.join('\n')}`);
}
