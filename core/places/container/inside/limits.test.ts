import { expect, test } from 'vitest';
import { rowsOf } from '../../../machine/shell/account.ts';
import { requireLimits } from './limits.ts';

const held = { memory: `${(256 + 96) * 2 ** 20}`, cpu: '150000 100000', pids: `${64 + 28}` };

function check(files: Record<string, string>): void {
  const lines = Object.entries(files).map(([kind, text]) => `door ${kind} ${text}`);
  requireLimits(rowsOf(lines.join('\n'), 'door'), { memoryMb: 256, cpus: 1.5, processes: 64 });
}

test('limits count as enforced only if the cgroup holds each of them', () => {
  expect(() => check(held)).not.toThrow();
  for (const ignored of [{ memory: 'max' }, { cpu: 'max 100000' }, { pids: '2048' }])
    expect(() => check({ ...held, ...ignored })).toThrow('cannot enforce');
  expect(() => check({})).toThrow('cannot enforce');
});
