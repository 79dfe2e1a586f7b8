import { defineConfig } from 'tsdown';
import { bundledLicences } from './scripts/bundled-licences.ts';

export default defineConfig({
  entry: {
    index: 'core/index.ts',
    tanstack: 'bindings/tanstack/index.ts',
    conformance: 'conformance/index.ts',
    effect: 'bindings/effect/index.ts',
    host: 'core/machine/host/client/index.ts',
    cli: 'bindings/cli/main.ts',
    'ai-sdk': 'bindings/ai-sdk/index.ts',
  },
  platform: 'node',
  fixedExtension: false,
  dts: true,
  // Node pays for each file that it loads, so all that `import 'sandbay'` needs at once is one chunk.
  // For that reason too, execa and its 140 files are a development dependency, and so bundled.
  outputOptions: { codeSplitting: { groups: [{ name: 'library', test: /core[\\/]index\.ts$/ }] } },
  // The main file of jsonc-parser loads its parts in a way that no bundler can follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  copy: ['core/support/generated/schema.json'],
  plugins: [bundledLicences],
});
