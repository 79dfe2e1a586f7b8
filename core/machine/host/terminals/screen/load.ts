import { source } from './bundle.js';
import type { Screen } from './program/main.ts';

let loading: Promise<typeof Screen> | undefined;

async function compile(): Promise<typeof Screen> {
  const [{ gunzipSync }, { compileFunction }, { createRequire }] = await Promise.all([
    import('node:zlib'),
    import('node:vm'),
    import('node:module'),
  ]);
  const text = gunzipSync(Buffer.from(source, 'base64')).toString();
  const run = compileFunction(`${text}\nreturn module.exports.Screen`, ['module', 'require'], { filename: 'screen' });
  return run({}, createRequire('/'));
}

/** The host carries the emulator as packed text, so that only a sandbox that needs it pays for it. */
export function loadScreen(): Promise<typeof Screen> {
  loading ??= compile();
  return loading;
}
