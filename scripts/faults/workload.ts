import { join } from 'node:path';
import * as sandbay from '../../core/index.ts';
import { images } from '../fixtures/podman/bed.ts';
import type { Plan } from './plan.ts';

/** In the worker's own /tmp, which is the small disk. */
export const paths = {
  ...{ store: '/tmp/store', home: '/tmp/home', state: '/tmp/home/.local', ballast: '/tmp/ballast' },
  ...{ source: '/tmp/source', bare: '/tmp/bare', applied: '/tmp/applied' },
};
export const ids = { sandbox: 'victim', fork: 'fork', session: 'session' };

/** From the sandbox's root. */
export const dataFile = ({ checkout }: Plan): string => join(checkout ? ids.session : '.', 'data');

export function providerOf({ place, layered }: Plan, login: sandbay.SshOptions | undefined): sandbay.Provider {
  const [directory, image] = [paths.store, images.full];
  const jail = { directory, storage: layered ? 'layered' : 'copied' } as const;
  if (place === 'local') return sandbay.local({ directory });
  if (place === 'native') return sandbay.native(jail);
  if (place === 'container') return sandbay.container({ engine: 'podman', image, directory });
  if (place === 'pod') return sandbay.kubernetes({ image });
  if (login === undefined) throw new Error('This worker has no SSH server.');
  return sandbay.ssh(place === 'ssh' ? { ...login, directory } : { ...login, ...jail, isolate: true });
}

export const workspace = (): sandbay.Workspace =>
  sandbay.createWorkspace({ source: sandbay.hostRepository({ path: paths.source }) });

/** Several frames long, and every line names the version, so that no part or mixture passes for a whole. */
export const contentOf = (version: number): string => `version ${version}\n`.repeat(20_000 + version);
export const keepsake = 'Written before the fault.\n';

/** So many that they become a layer. They are empty, since the disk is small. */
export const dependencies = 600;
export const install = `mkdir -p node_modules && cd node_modules && seq ${dependencies} | xargs touch`;

export type Files = ReadonlyMap<string, string>;

const text = (file: number): string => Array.from({ length: 200 }, (_, line) => `line ${line} of ${file}\n`).join('');
export const sourceFiles: Files = new Map(Array.from({ length: 8 }, (_, file) => [`file-${file}`, text(file)]));

const changed = (files: Files, changes: Record<string, string>, ...gone: string[]): Files =>
  new Map([...files, ...Object.entries(changes)].filter(([name]) => !gone.includes(name)));

export const conflicted = 'file-5';
export const branch = 'work';

export const edits = 'echo more >>file-0 && rm file-1 && mv file-2 moved && printf "\\0\\1" >binary';
/** For an exchange, the agent does this first. */
export const commitAndClash = `echo committed >>file-3 && git commit -qam Agent && echo agent >>${conflicted}`;
export const agentFiles: Files = changed(
  sourceFiles,
  {
    ...{ 'file-0': `${text(0)}more\n`, moved: text(2), binary: '\0\x01' },
    ...{ 'file-3': `${text(3)}committed\n`, [conflicted]: `${text(5)}agent\n` },
  },
  ...['file-1', 'file-2'],
);

/** The user edits a file that the agent edits elsewhere, one that it moves, one that it leaves, and the same line. */
export const userEdits = `for n in 0 2 4; do sed -i "1i user $n" file-$n; done; echo user >>${conflicted}; echo own >own`;
const userOnly = { 'file-4': `user 4\n${text(4)}`, own: 'own\n' };
export const userFiles: Files = changed(sourceFiles, {
  ...userOnly,
  ...{ 'file-0': `user 0\n${text(0)}`, 'file-2': `user 2\n${text(2)}`, [conflicted]: `${text(5)}user\n` },
});

const merged = (conflict: string): Files =>
  changed(agentFiles, {
    ...userOnly,
    ...{ 'file-0': `user 0\n${text(0)}more\n`, moved: `user 2\n${text(2)}`, [conflicted]: text(5) + conflict },
  });
export const mergedFiles = {
  apply: merged('<<<<<<< yours\nuser\n=======\nagent\n>>>>>>> agent\n'),
  update: merged('<<<<<<< agent\nagent\n=======\nuser\n>>>>>>> source\n'),
};

/** Sleepers outlive their command, and one of them its session too. Only a stop ends them. */
export const sleeper = ['sleep', '86399'];
export const startSleepers = `${sleeper.join(' ')} & setsid ${sleeper.join(' ')} &`;
export const command = `${startSleepers} echo ran >>runs || exit 9; sleep 0.02; echo done; exit 7`;

/** Nothing is ever sent there. */
export const allowedHost = 'sandbay.invalid';

export const template: sandbay.Template = {
  identity: 'faults',
  async prepare({ sandbox }) {
    const ran = await sandbox.exec({ command: `${startSleepers} sleep 0.02; ${install}` });
    if (ran.isOk() && ran.value.exitCode !== 0) throw new Error(ran.value.stderr);
    const written = ran.isOk() ? await sandbox.writeFile({ path: 'keepsake', content: keepsake }) : ran;
    if (written.isErr()) throw written.error;
  },
};

/** A container or a pod whose creation was cut short is listed. It has to be created again, or such a fork removed. */
export async function takeUp(provider: sandbay.Provider, id: string, { operation }: Plan): Promise<sandbay.Sandbox[]> {
  const resumed = await provider.resume({ id });
  if (resumed.isOk()) return [resumed.value];
  const isNew = operation === 'create' || operation === 'template' || id === ids.fork;
  if (!isNew || !/cut short/.test(resumed.error.message)) throw resumed.error;
  if (operation === 'fork') return sandbay.unwrap(provider.destroy({ id }).map(() => []));
  return [await sandbay.unwrap(provider.create({ id, ...(operation === 'template' && { template }) }))];
}
