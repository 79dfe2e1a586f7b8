import { checkIsolation } from '../../core/supervisor/confine/availability.ts';
import { checkRedirection } from '../../core/supervisor/confine/redirect.ts';

export const withoutIsolation: string | undefined =
  (await checkIsolation()) && 'this machine cannot isolate, and `sandbay doctor` tells why';

export const withoutRedirection: string | undefined =
  (await checkRedirection()) && 'jails here have only the proxy, and `sandbay doctor` tells why';

export const withoutProc: string | undefined =
  process.platform === 'linux' ? undefined : 'only Linux tells the memory of another process';
