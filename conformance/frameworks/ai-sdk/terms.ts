import type { HarnessV1SandboxProvider } from '@ai-sdk/harness';
import { common, type Terms } from '../terms.ts';
import { asProvider } from './as-provider.ts';
import { offers } from './contract.ts';

export const harnessTerms = (provider: HarnessV1SandboxProvider): Terms => ({
  ...common,
  provider: asProvider(() => provider, true),
  contract: 'ai-sdk',
  offers: { ...offers, 'Provider.create': ['id', 'ports', 'template', 'signal'] },
  promised: [
    ...common.promised,
    ...['basics.template', 'basics.repeated-stop', 'basics.abort-reason', 'basics.deny-all', 'files.streams'],
  ],
  excuses: {},
});
