import { posix } from 'node:path';
import { limits } from '../../../spec/limits.ts';
import { type Table, tableOf } from '../../gateway/registries/tools/documents.ts';
import { unwrap } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import type { Belongings } from './belongings.ts';
import script from './home.sh.ts';
import { overlay, parseSettings, printSettings } from './settings.ts';

const writesAtOnce = 16;

/** Puts the user's files, and `firstRun` over their settings, into a HOME that is the sandbox's own, and no other. */
export async function furnish(sandbox: Sandbox, belongings: Belongings, firstRun: readonly Table[]): Promise<void> {
  const argv = ['/bin/sh', '-c', script, 'sandbay', String(sandbox.capabilities.isolation)];
  const { stdout: home } = await unwrap(sandbox.exec(own({ argv })));
  if (!home) return;

  const files = belongings.files.entries();
  const writeFiles = async (): Promise<void> => {
    for (const [path, file] of files) await unwrap(sandbox.writeFile({ path: posix.join(home, path), ...file }));
  };
  const writeSettings = async ([name, table]: [string, unknown]): Promise<void> => {
    const path = posix.join(home, name);
    // Set-up, or the agent in an earlier run, may have written some.
    const present = await sandbox.readFile({ path, length: limits.agentFilesBytes }).unwrapOr(undefined);
    const before = (present && (await parseSettings(name, present))) ?? {};
    await unwrap(sandbox.writeFile({ path, content: await printSettings(name, overlay(before, tableOf(table))) }));
  };
  await Promise.all(Array.from({ length: writesAtOnce }, writeFiles));
  const settings = firstRun.reduce(overlay, Object.fromEntries(belongings.settings));
  await Promise.all(Object.entries(settings).map(writeSettings));
}
