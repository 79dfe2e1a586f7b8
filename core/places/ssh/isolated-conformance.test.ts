import { afterAll, describe } from 'vitest';
import { confined } from '../../../conformance/fixtures/capabilities.ts';
import { throughAJailedLink } from '../../../conformance/fixtures/selections.ts';
import { describeConformance } from '../../../conformance/index.ts';
import { ssh } from '../../index.ts';
import { faultsOf } from './fixtures/faults.ts';
import { hideOwnSshFiles } from './fixtures/machine.ts';
import { startSshd } from './fixtures/sshd.ts';

const server = await startSshd({ tools: 'jail' });
hideOwnSshFiles(server.directory);
afterAll(() => server.stop());

describe.skipIf(process.platform !== 'linux')('with isolate, which needs Linux', () =>
  describeConformance({
    provider: ssh({ ...server.options, isolate: true }),
    capabilities: confined,
    faults: faultsOf(server, { isolate: true }),
    filter: throughAJailedLink,
    timeoutMs: 120_000,
  }),
);
