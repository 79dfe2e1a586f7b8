import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    index: 'core/index.ts',
  },
  platform: 'node',
  fixedExtension: false,
  dts: true,
});
