import { defineConfig } from 'tsdown';
import { bundledLicences } from './scripts/bundled-licences.ts';

export default defineConfig({
  entry: {
    index: 'core/index.ts',
    tanstack: 'bindings/tanstack/index.ts',
    conformance: 'conformance/index.ts',
    effect: 'bindings/effect/index.ts',
    host: 'core/host/client/index.ts',
    cli: 'bindings/cli/main.ts',
    'ai-sdk': 'bindings/ai-sdk/index.ts',
  },
  platform: 'node',
  fixedExtension: false,
  dts: true,
  plugins: [bundledLicences],
});
