import type { Dial } from '../places/link/remote.ts';
import { jailCapabilities, plainCapabilities, providerHandle } from '../sandbox/provider.ts';
import { sshOptions } from '../support/generated/checks.ts';
import type { Provider, SshOptions } from '../support/generated/types.ts';

/** Sandboxes as directories on a machine that SSH reaches. Without `isolate`, commands can do all that the account there can. */
export function ssh(options: SshOptions): Provider {
  let dial: Dial | undefined;
  return providerHandle(
    'ssh',
    sshOptions,
    options,
    async () => {
      const [{ remoteDriver }, { sshDial }] = await Promise.all([
        import('../places/link/driver.ts'),
        import('../places/ssh/dial.ts'),
      ]);
      dial ??= sshDial(options);
      return remoteDriver({ name: 'ssh', dial }, options);
    },
    options?.isolate ? jailCapabilities(options) : { ...plainCapabilities, ports: true },
  );
}
