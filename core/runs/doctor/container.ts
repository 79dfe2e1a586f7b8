import { chooseEngine } from '../../places/container/engine/choose.ts';
import { ask, attemptOn } from '../../places/container/engine/command.ts';
import { inspect } from '../../places/container/engine/inspect.ts';
import look from '../../places/container/inside/look.sh.ts';
import { attempt } from '../../support/errors/result.ts';
import type { EngineAddress } from '../../support/generated/types.ts';
import { type Finding, failedFinding } from './findings.ts';
import { programFindings } from './image.ts';

const where = 'target';
const patienceMs = 60_000;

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
  return [{ where, name, status: 'ok', detail: image }, ...programFindings(stdout)];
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
