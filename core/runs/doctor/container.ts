import { chooseEngine } from '../../places/container/engine/choose.ts';
import { ask, attemptOn } from '../../places/container/engine/command.ts';
import { inspect } from '../../places/container/engine/inspect.ts';
import look from '../../places/container/inside/look.sh.ts';
import { attempt } from '../../support/errors/result.ts';
import type { EngineAddress } from '../../support/generated/types.ts';
import { type Finding, failedFinding, gitFinding } from './findings.ts';

const where = 'target';
const patienceMs = 60_000;

function nodeFinding(version: string | undefined): Finding {
  if (version && Number.parseInt(version, 10) >= 18) return { where, name: 'node', status: 'ok', detail: version };
  const detail = `${version ? `${version} is too old` : 'Not found'}, so calls are slower, and there are no terminals, ports or network.`;
  return { where, name: 'node', status: 'limited', detail, remedy: 'Put Node 18 or later on the image’s PATH.' };
}

async function imageFindings(engine: EngineAddress, image: string, signal: AbortSignal): Promise<Finding[]> {
  const name = 'image';
  if ((await inspect(engine, 'image', [image], signal)).length === 0) {
    const remedy = `The first run pulls it. To check it before that, run \`${engine.name} pull ${image}\`.`;
    return [{ where, name, status: 'limited', detail: `The engine does not have ${image} yet.`, remedy }];
  }
  const flags = ['--rm', '--pull=never', '--network=none', '--security-opt=no-new-privileges', '--entrypoint=/bin/sh'];
  const { succeeded, stdout, complaint } = await attemptOn(engine, ['run', ...flags, image, '-c', look], { signal });
  if (!succeeded) {
    const remedy = 'An image needs `/bin/sh`, built for the engine’s processor. Add it, or choose another image.';
    return [{ where, name, status: 'missing', detail: `${image} does not start: ${complaint}`, remedy }];
  }
  const versionOf = (program: string): string | undefined =>
    new RegExp(`^${program} [a-z ]*(\\d[\\w.]{0,40})`, 'm').exec(stdout)?.[1];
  const git = gitFinding(where, versionOf('git'));
  return [
    { where, name, status: 'ok', detail: image },
    nodeFinding(versionOf('node')),
    git.remedy ? { ...git, remedy: git.remedy.replace(/\.$/, ' in the image.') } : git,
  ];
}

/** It pulls nothing, and the one container that it starts removes itself. */
export async function containerFindings(
  named: EngineAddress['name'] | undefined,
  image: string | undefined,
): Promise<Finding[]> {
  const signal = AbortSignal.timeout(patienceMs);
  const reached = await attempt(async () => {
    const engine = await chooseEngine(named, signal);
    const shown = await ask(engine, 'tell its version', ['version'], signal);
    // The client's comes first, and a server's after it.
    return { engine, version: [...shown.matchAll(/^Server:.*?Version:\s*(\S+)|^Version:\s*(\S+)/gms)].at(-1) };
  });
  if (reached.isErr()) return [failedFinding(where, 'engine', reached.error)];
  const { engine, version } = reached.value;
  const detail = [engine.name, version?.[1] ?? version?.[2]].filter(Boolean).join(' ');
  const ofImage = await attempt(async () => (image === undefined ? [] : imageFindings(engine, image, signal)));
  return [
    { where, name: 'engine', status: 'ok', detail },
    ...(ofImage.isOk() ? ofImage.value : [failedFinding(where, 'image', ofImage.error)]),
  ];
}
