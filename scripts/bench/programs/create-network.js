// Prints how long this process's first jail takes to give a result, `with` nftables or `without`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { run, withSandbox } from './sandbox.js';

const withNft = process.argv[2] === 'with';
// Another PATH would change what else the jail is given.
const { existsSync } = fs;
fs.existsSync = (path) => (withNft || !String(path).endsWith('/nft')) && existsSync(path);
syncBuiltinESMExports();

const began = performance.now();
await withSandbox(async (sandbox) => {
  await run(sandbox, 'true');
  console.log(performance.now() - began);
  assert.equal(sandbox.capabilities.transparentNetwork, withNft);
}, 'native');
