import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { markerName } from '../../machine/host/processes/tree.ts';
import { lostWall } from '../../machine/host/program/wall-marks.ts';
import { unpackProgram } from '../../machine/host/start/program.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { decodeJson } from '../../machine/host/wire/frames.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { wallMarks } from '../../support/generated/checks.ts';
import type { WallMark } from '../../support/generated/types.ts';
import type { StoredSandbox } from '../store/store.ts';
import keeper from './keeper.sh.ts';

const marksFile = ({ token }: StoredSandbox): string => join(new HostSocket(token).directory, 'walls.json');

/** The arguments of the `sh` that keeps a jail, up to the jail's command. */
export async function keeperArguments(sandbox: StoredSandbox, marks: readonly WallMark[]): Promise<string[]> {
  const guard = [process.execPath, unpackProgram('host', await import('../../machine/host/bundle.js'))];
  return ['-c', keeper, 'sandbay-jail', markerName(sandbox.token), marksFile(sandbox), JSON.stringify(marks), ...guard];
}

function readMarks(sandbox: StoredSandbox): readonly WallMark[] {
  try {
    return decodeJson(wallMarks, readFileSync(marksFile(sandbox)));
  } catch (error) {
    return ignoring('ENOENT')(error) ?? [];
  }
}

/** The guard needs a moment to end a jail, so a caller looks for itself before each call. First used once connected. */
export function wallCheck(sandbox: StoredSandbox): () => SandboxError | undefined {
  let marks: readonly WallMark[] | undefined;
  return () => {
    marks ??= readMarks(sandbox);
    const path = lostWall(marks);
    if (path === undefined) return undefined;
    return new SandboxError(
      'ConnectionLost',
      `Sandbox "${sandbox.record.id}" was stopped, since a change to ${path} left it without its wall. Resume the sandbox to go on: its files are kept.`,
    );
  };
}
