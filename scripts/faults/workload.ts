import { join } from 'node:path';
import { local, native, type Provider, type SshOptions, ssh, type Template } from '../../core/index.ts';
import type { Plan } from './plan.ts';

/** In the worker's own /tmp, which is the small disk. */
export const paths = { store: '/tmp/store', source: '/tmp/source', applied: '/tmp/applied', ballast: '/tmp/ballast' };
export const ids = { sandbox: 'victim', fork: 'fork', session: 'session' };

export const rootOf = (id: string): string => join(paths.store, id, 'workspace');
export const checkoutDirectory = join(rootOf(ids.sandbox), ids.session);
export const dataFile = ({ checkout }: Plan): string =>
  join(checkout ? checkoutDirectory : rootOf(ids.sandbox), 'data');

export function providerOf({ provider, layered }: Plan, login: SshOptions): Provider {
  const directory = paths.store;
  if (provider === 'ssh') return ssh({ ...login, directory });
  return provider === 'native' ? native({ directory, storage: layered ? 'layered' : 'copied' }) : local({ directory });
}

/** Several frames long, and every line names the version, so that no part or mixture passes for a whole. */
export const contentOf = (version: number): string => `version ${version}\n`.repeat(20_000 + version);
export const keepsake = 'Written before the fault.\n';

/** So many that they become a layer. They are empty, since the disk is small. */
export const dependencies = 600;
export const install = `mkdir -p node_modules && cd node_modules && seq ${dependencies} | xargs touch`;

export const sourceFiles: ReadonlyMap<string, string> = new Map(
  Array.from({ length: 8 }, (_, number) => [`file-${number}`, `line of file ${number}\n`.repeat(200)]),
);
export const edits = 'echo more >>file-0 && rm file-1 && mv file-2 moved && printf "\\0\\1" >binary';

/** Sleepers outlive their command, and one of them its session too. Only a stop ends them. */
export const sleeper = ['sleep', '86399'];
export const startSleepers = `${sleeper.join(' ')} & setsid ${sleeper.join(' ')} &`;
export const command = `${startSleepers} echo ran >>runs || exit 9; sleep 0.02; echo done; exit 7`;

/** Nothing is ever sent there. */
export const allowedHost = 'sandbay.invalid';

export const template: Template = {
  identity: 'faults',
  async prepare({ sandbox }) {
    const ran = await sandbox.exec({ command: `${startSleepers} sleep 0.02; ${install}` });
    if (ran.isOk() && ran.value.exitCode !== 0) throw new Error(ran.value.stderr);
    const written = ran.isOk() ? await sandbox.writeFile({ path: 'keepsake', content: keepsake }) : ran;
    if (written.isErr()) throw written.error;
  },
};
