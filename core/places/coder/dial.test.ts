import { expect, it } from 'vitest';
import { Cli } from './cli.ts';
import { dialAgent } from './dial.ts';
import { StandIn } from './fixtures/stand-in.ts';

const dial = (deployment: StandIn, options = {}) =>
  dialAgent(new Cli({ ...deployment.options, ...options }), 'dev.main', { readyTimeoutMs: 30_000 }, undefined);

it('says that an admin may have turned port forwarding off', async () => {
  const remote = await dial(new StandIn({ STAND_IN_NO_FORWARDING: '1' }).add('dev'));
  const refusal = { code: 'PermissionDenied', message: expect.stringMatching(/Coder.*admin/) };
  await expect(remote.listen?.(0, () => {})).rejects.toMatchObject(refusal);
  remote.close();
});

it('gives the reason of the CLI, and never starts a stopped workspace', async () => {
  const deployment = new StandIn().add('dev');
  deployment.run('stop', 'dev');
  await expect(dial(deployment)).rejects.toThrow(/workspace must be started/);
  await expect(dial(deployment, { token: 'expired' })).rejects.toMatchObject({ code: 'Authentication' });
  await expect(dial(deployment, { coderBinary: '/no/such/coder' })).rejects.toThrow(/coderBinary/);
  expect(deployment.workspace('dev')?.status).toBe('stopped');
});
