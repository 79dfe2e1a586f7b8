import type { Details } from '../schema.ts';

export const copyDetails: Details = {
  Template: [
    'A template with an `identity` is prepared again for another `directory`, `network`, `env`, value of `passEnv`, set of walls, or major version of the Node that runs Sandbay.',
    'With an `identity`, `prepare` gets a sandbox of its own, with another `id` and `root`.',
    'Creates that race, in any process, wait for the one that prepares. If that one fails, is aborted or dies, nothing is kept, and the next prepares.',
    'By default a template gets your registries’ settings and brokered tokens. They are taken away when it ends.',
    'A provider that cannot enforce a template’s `network` refuses it.',
  ],
  'Sandbox.snapshot': [
    'A copy keeps modes, times, links, hard links and special files, and follows no link. It shares blocks where the file system has reflinks, as Btrfs and XFS do. A tree of 2,000 entries or more is copied on every core.',
    'The first copy that takes over 3 seconds gives a `SANDBAY_SLOW_COPY` warning.',
    'Processes, the gateway included, get `SIGSTOP`. They are continued even if the caller is killed. Calls wait meanwhile, and time limits keep counting.',
    'If the sandbox is stopped or a process wakes during the copy, the call fails with `Unavailable` and leaves nothing.',
    'An escalated daemon that has cleared its environment and left its parent’s session cannot be found, and is not paused.',
    'A snapshot stays on the machine of its sandbox. A sandbox that starts from it has the walls, ports, policy and `env` of its own provider and `create`.',
    'A snapshot that is restored under the id of its source counts as that sandbox, and can escalate. A template’s copy can escalate too, but the template’s absolute paths lead nowhere outside the jail.',
  ],
  'Sandbox.fork': [
    'The details of `snapshot` hold for a fork too. Variables that this handle was not opened with are in the fork’s `missingEnv`.',
    'A fork outlives its source. Its checkouts resume under the same session ids, and their unread changes keep it from being disposed of.',
  ],
  native: [
    'This list is about `storage: "layered"`. Where the machine cannot do it, `create` is `Unavailable`. With a `root` it is `InvalidInput`.',
    'A sandbox and its forks keep the storage that it was created with. A snapshot can be restored with the other kind by a full copy, which parts hard links between its root, HOME and `/tmp`.',
    'A directory becomes a layer when it holds 500 new entries or 8 MiB. It must be ignored by git, be git’s `objects`, or lie directly in HOME. Outside a repository, `node_modules`, virtual environments and directories with a `CACHEDIR.TAG` count too.',
    'Making a layer is a rename, but the call waits until the source’s writes are on the disk. A ninth layer is merged with the others, which copies their files once. A layer goes with its last sandbox or snapshot, or after a crash with `prune`.',
    'A source makes no new layer while it runs a process, or watches or holds a file, nor once it has run an escalated command since its jail started. Its newer files are then copied. `sandbay start` makes the layers before its program runs.',
    'Newer files are also copied if one has a hard link from outside those directories, or if an unreadable directory might hide such a link.',
    'A write to a shared file first copies it, and parts it from its other hard links. A directory that holds a shared one loses its own extended attributes and ACLs.',
    'An escalated command sees all the files, but cannot gain privileges, so `sudo` fails. Unless you are root, it sees other users’ files as those of `nobody`.',
    'Stopping a layered sandbox flushes the file system that it is on.',
  ],
};
