import { expect, test, vi } from 'vitest';
import { attempt } from './result.ts';
import { SandboxError } from './sandbox-error.ts';

test('isInstance knows an error from another copy of the package, and no look-alike', async () => {
  vi.resetModules();
  const { SandboxError: Copy } = await import('./sandbox-error.ts');
  const error = new Copy('NotFound', 'Gone.');
  expect([error instanceof SandboxError, SandboxError.isInstance(error)]).toEqual([false, true]);
  for (const other of [null, undefined, 'x', new Error('x'), { ...error }]) {
    expect(SandboxError.isInstance(other)).toBe(false);
  }
});

test('whatever is thrown becomes an Err that keeps it as its cause', async () => {
  for (const thrown of [undefined, null, Symbol('x'), Object.create(null), { code: 'constructor' }]) {
    const result = await attempt(() => Promise.reject(thrown));
    expect(result._unsafeUnwrapErr().code).toBe('Failed');
    expect(result._unsafeUnwrapErr().cause).toBe(thrown);
  }
});
