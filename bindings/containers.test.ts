import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Effect } from 'effect';
import { describe, expect, onTestFinished, test } from 'vitest';
import { container } from '../core/index.ts';
import { images } from '../scripts/fixtures/podman/bed.ts';
import { podman, usePodman } from '../scripts/fixtures/podman/use.ts';
import { toHarnessProvider } from './ai-sdk/index.ts';
import { SandboxProvider } from './effect/index.ts';
import { toSandboxProvider } from './tanstack/index.ts';

const command = 'own-tool';

async function throughAiSdk(provider) {
  const session = await toHarnessProvider(provider).createSession();
  return session.run({ command }).finally(() => session.destroy());
}

async function throughTanStack(provider) {
  const handle = await toSandboxProvider(provider).create({});
  return handle.process.exec(command).finally(() => handle.destroy());
}

const throughEffect = (provider) =>
  Effect.runPromise(
    Effect.scoped(
      Effect.flatMap(SandboxProvider.make(provider).createScoped(), (sandbox) => sandbox.exec({ command })),
    ),
  );

describe('containers through the frameworks', { tags: 'thorough' }, () => {
  usePodman();

  test.for([
    ['the AI SDK', throughAiSdk],
    ['TanStack', throughTanStack],
    ['Effect', throughEffect],
  ])('%s runs a program of the image, and removes its container', async ([, through]) => {
    const directory = mkdtempSync(join(tmpdir(), 'sandbay-containers-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const provider = container({ image: images.ownWays, engine: 'podman', directory });
    expect(await through(provider)).toMatchObject({ exitCode: 0, stdout: 'own tool\n' });
    expect(await podman('ps', '--all', '--quiet')).toBe('');
  });
});
