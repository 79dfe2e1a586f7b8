// Has the harness install Claude Code through a sandbox. The arguments name the variables that the install needs.
import { prepareHarnessSandboxTemplate } from '@ai-sdk/harness/agent';
import { createClaudeCode } from '@ai-sdk/harness-claude-code';
import { local } from 'sandbay';
import { toHarnessProvider } from 'sandbay/ai-sdk';

await prepareHarnessSandboxTemplate({
  harness: createClaudeCode(),
  sandboxProvider: toHarnessProvider(local({ passEnv: process.argv.slice(2) })),
});
