import { spawn } from 'node:child_process';
import { markerName } from '../../machine/host/processes/tree.ts';
import type { Transport } from '../../machine/host/wire/pipe.ts';
import { shellConnection } from '../../machine/shell/connection.ts';
import type { StoredSandbox } from '../../supervisor/store/store.ts';
import { stopped } from '../../support/errors/endings.ts';
import type { Hello } from '../../support/generated/types.ts';
import type { Connection } from '../../support/seam/driver.ts';
import { linkOver } from '../launcher/dial.ts';
import { childRun } from '../launcher/run.ts';
import { Line } from '../link/line.ts';
import { hasMoreThanHolders, holdEnv } from '../link/shell/held-env.ts';
import { shellOver } from '../link/shell/session.ts';
import type { Box } from './box.ts';
import { root } from './inside/paths.ts';

function lineTo(box: Box): Line {
  const [name, ...args] = box.exec();
  return new Line(async () =>
    linkOver({
      name,
      deafRemedy: 'Upgrade it.',
      start: (argv) => childRun(spawn(name, [...args, ...argv], { detached: true }), 'use the other engine'),
    }),
  );
}

export const isShellInUse = (box: Box, { token }: StoredSandbox): Promise<boolean> =>
  hasMoreThanHolders(lineTo(box), markerName(token));

interface Opening extends Pick<Hello, 'baseEnv' | 'env'> {
  readonly signal: AbortSignal | undefined;
}

/** For an image without Node, where each call is one `exec`. `presence` keeps the container up, and ends with it. */
export async function shellSession(
  box: Box,
  stored: StoredSandbox,
  presence: Transport,
  { baseEnv, env: given, signal }: Opening,
): Promise<Connection> {
  const [line, marker] = [lineTo(box), markerName(stored.token)];
  const env = stored.record.envNames.length > 0 ? await holdEnv(line, marker, given, signal) : {};
  const shell = await line.use(async (remote) => shellOver(line, remote), signal);
  const connection = shellConnection(shell, { root, marker, baseEnv, env });
  presence.on('end', () => connection.close(stopped())).resume();
  presence.unref?.();
  connection.closed.addEventListener('abort', () => presence.destroy());
  return connection;
}
