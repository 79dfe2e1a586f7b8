// Prints how long the first sandbox with Claude Code's bootstrap takes to be ready, and the median of the next five.
// Its argument is the registry to install from.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareHarnessSandboxTemplate } from '@ai-sdk/harness/agent';
import { createClaudeCode } from '@ai-sdk/harness-claude-code';
import { native } from 'sandbay';
import { toHarnessProvider } from 'sandbay/ai-sdk';
import { timed } from '../sample.js';

process.env.NPM_CONFIG_REGISTRY = process.argv[2];
const provider = native({ directory: mkdtempSync(join(tmpdir(), 'store-')) });
const harnessProvider = toHarnessProvider(provider);
const harness = createClaudeCode();
const { bootstrapDir: workingDirectory } = await harness.getBootstrap();

/** Until the harness has the session, and has found its bootstrap there. Stopping is no part of it. */
async function timeToReady() {
  let session;
  const createSession = async (options) => {
    session = await harnessProvider.createSession(options);
    return { ...session, stop: async () => {} };
  };
  const sandboxProvider = { ...harnessProvider, createSession };
  try {
    const time = await timed(() => prepareHarnessSandboxTemplate({ harness, sandboxProvider }));
    const { stdout, stderr } = await session.run({ command: 'node_modules/.bin/claude --version', workingDirectory });
    if (!stdout.includes('Claude Code')) throw new Error(`Claude Code does not run in the copy: ${stderr}`);
    return time;
  } finally {
    await session?.destroy();
  }
}

const floor = await timeToReady();
const later = [];
while (later.length < 5) later.push(await timeToReady());
console.log(JSON.stringify({ ours: later.sort((a, b) => a - b)[2], floor }));
