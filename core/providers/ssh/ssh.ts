import { sshOptions } from '../../generated/checks.ts';
import type { Provider, SshOptions } from '../../generated/types.ts';
import { plainCapabilities, providerHandle } from '../../sandbox/provider.ts';
import type { Dial } from '../remote/remote.ts';

/** Sandboxes as directories on a machine that SSH reaches. Commands can do all that the account there can. */
export function ssh(options: SshOptions): Provider {
  let dial: Dial | undefined;
  return providerHandle(
    'ssh',
    sshOptions,
    options,
    async () => {
      const [{ remoteDriver }, { sshDial }] = await Promise.all([import('../remote/driver.ts'), import('./dial.ts')]);
      dial ??= sshDial(options);
      return remoteDriver({ name: 'ssh', dial }, options);
    },
    { ...plainCapabilities, ports: true },
  );
}
