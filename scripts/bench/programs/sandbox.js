import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { container, kubernetes, local, native } from 'sandbay';

export const residentMiB = (pid, field) =>
  Number(new RegExp(`^${field}:\\s*(\\d+) kB`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

export async function must(pending) {
  const result = await pending;
  if (result.isErr()) throw result.error;
  return result.value;
}

export async function run(sandbox, command) {
  const { exitCode, stdout, stderr } = await must(sandbox.exec({ command }));
  assert.equal(exitCode, 0, stderr);
  return stdout;
}

const providers = { local, native, kubernetes, container: (options) => container({ ...options, engine: 'podman' }) };

export async function withSandbox(work, kind = 'local', image = undefined) {
  const sandbox = await must(providers[kind](image && { image }).create());
  try {
    return await work(sandbox);
  } finally {
    await must(sandbox.destroy());
  }
}
