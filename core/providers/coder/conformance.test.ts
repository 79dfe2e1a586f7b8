import { describe } from 'vitest';
import { describeConformance } from '../../../conformance/index.ts';
import { coder } from '../../index.ts';
import { StandIn } from './fixtures/stand-in.ts';

describe('in a workspace that exists', async () => {
  await describeConformance({ provider: coder({ ...new StandIn().add('dev').options, workspace: 'dev' }) });
});

describe('with a workspace for each sandbox', async () => {
  await describeConformance({
    provider: coder({ ...new StandIn().options, create: { template: 'docker' } }),
    filter: ['create.duplicate-id', 'create.aborted', 'lifecycle.by-id', 'lifecycle.dispose'],
  });
});
