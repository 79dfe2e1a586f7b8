import type { Case } from '../case.ts';
import { anyProgram } from './any-program.ts';
import { brokering } from './brokering.ts';
import { capabilities } from './capabilities.ts';
import { creation } from './creation.ts';
import { detached } from './detached.ts';
import { endings } from './endings.ts';
import { environment } from './environment.ts';
import { errors } from './errors.ts';
import { exec } from './exec.ts';
import { fileContent } from './file-content.ts';
import { fileTools } from './file-tools.ts';
import { fileTree } from './file-tree.ts';
import { idempotence } from './idempotence.ts';
import { idle } from './idle.ts';
import { isolation } from './isolation.ts';
import { labels } from './labels.ts';
import { lifecycle } from './lifecycle.ts';
import { limits } from './limits.ts';
import { lines } from './lines.ts';
import { liveOutput } from './live-output.ts';
import { network } from './network.ts';
import { openFiles } from './open-files.ts';
import { ports } from './ports.ts';
import { processControl } from './process-control.ts';
import { prune } from './prune.ts';
import { snapshots } from './snapshots.ts';
import { spawn } from './spawn.ts';
import { terminals } from './terminals.ts';
import { tunnels } from './tunnels.ts';
import { undeclared } from './undeclared.ts';
import { usage } from './usage.ts';
import { watch } from './watch.ts';
import { workspaces } from './workspaces.ts';

export const cases: readonly Case[] = [
  ...creation,
  ...lifecycle,
  ...labels,
  ...idle,
  ...limits,
  ...usage,
  ...prune,
  ...snapshots,
  ...environment,
  ...exec,
  ...liveOutput,
  ...endings,
  ...spawn,
  ...processControl,
  ...detached,
  ...idempotence,
  ...terminals,
  ...fileContent,
  ...fileTree,
  ...lines,
  ...fileTools,
  ...openFiles,
  ...watch,
  ...ports,
  ...tunnels,
  ...errors,
  ...undeclared,
  ...capabilities,
  ...isolation,
  ...network,
  ...anyProgram,
  ...brokering,
  ...workspaces,
];
