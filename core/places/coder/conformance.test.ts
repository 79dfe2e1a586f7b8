import { dirname } from 'node:path';
import { describe } from 'vitest';
import { describeConformance } from '../../../conformance/index.ts';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { coder } from '../../index.ts';
import { linkCases } from '../link/fixtures/link-cases.ts';
import { StandIn } from './fixtures/stand-in.ts';

// Each step starts a program, which takes long on a busy machine.
const timeoutMs = 120_000;

describe('in a workspace that exists', async () => {
  await describeConformance({
    provider: coder({ ...new StandIn().add('dev').options, workspace: 'dev' }),
    filter: thorough ? linkCases : ['env.secrecy', 'exec.result', 'exec.abort', 'files.exact-bytes', 'ports.bytes'],
    timeoutMs,
  });
});

describe.runIf(thorough && process.platform === 'linux')('with isolate, in `npm run test:all` on Linux', async () => {
  // The quicker Node that the stand-in prefers may be too old for a jail.
  const deployment = new StandIn({ PATH: `${dirname(process.execPath)}:${process.env.PATH}` }).add('dev');
  await describeConformance({
    provider: coder({ ...deployment.options, workspace: 'dev', isolate: true }),
    filter: ['capabilities.isolation', 'env.no-leak', 'brokering.secrecy', 'snapshots.fork', 'snapshots.template'],
    timeoutMs,
  });
});

describe('with a workspace for each sandbox', async () => {
  await describeConformance({
    provider: coder({ ...new StandIn().options, create: { template: 'docker' } }),
    filter: [
      ...(thorough ? ['create.duplicate-id', 'create.failed-template', 'create.ensure'] : []),
      ...(thorough ? ['labels.find', 'idle.stops', 'prune.finished'] : []),
      'lifecycle.by-id',
    ],
    timeoutMs,
  });
});
