import { checkIsolation } from '../../core/supervisor/confine/availability.ts';

export const withoutIsolation: string | undefined =
  (await checkIsolation()) && 'this machine cannot isolate, and `sandbay doctor` tells why';

export const withoutProc: string | undefined =
  process.platform === 'linux' ? undefined : 'only Linux tells the memory of another process';
