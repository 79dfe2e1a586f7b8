import { HarnessAgent } from '@ai-sdk/harness/agent';
import { resolveSandboxHomeDir, writeSkills } from '@ai-sdk/harness/utils';
import { createPi } from '@ai-sdk/harness-pi';
import { hostRepository, local, native } from 'sandbay';
import { createWorkspace, toHarnessSession, withWorkspace } from 'sandbay/ai-sdk';

const tasks = {
  editorconfig: 'Add an .editorconfig that matches the formatter.',
  typecheck: 'Add a typecheck script to package.json.',
};

const { ANTHROPIC_API_KEY = '', ANTHROPIC_BASE_URL = 'https://api.anthropic.com' } = process.env;
const harness = createPi({ auth: { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL } });
const workspace = createWorkspace({ source: hostRepository({ path: '.' }) });
const agent = new HarnessAgent(withWorkspace({ harness, model: 'anthropic/claude-sonnet-4-5' }, workspace));

// run.ts has looked whether this machine can isolate.
const provider = process.argv[2] === 'local' ? local() : native();
const created = await provider.create();
if (created.isErr()) throw created.error;
const sandbox = created.value;
const sandboxSession = toHarnessSession(sandbox);

// The sessions share the sandbox, and each has a checkout of its own.
async function work(sessionId: string, prompt: string): Promise<string> {
  const session = await agent.createSession({ sessionId, sandboxSession });
  try {
    const { text } = await agent.generate({ session, prompt });
    const patch = new TextDecoder().decode(await workspace.session(sessionId)?.changes());
    return `=== ${sessionId}\nTask:  ${prompt}\nAgent: ${text}\n\n${patch}`;
  } finally {
    await session.destroy();
  }
}

try {
  // Pi's first turn writes its list of skills into HOME, and two that do so at once collide. So write it beforehand.
  const homePath = await resolveSandboxHomeDir({ sandbox: sandboxSession });
  await writeSkills({ sandbox: sandboxSession, homePath, skillsDir: '.agents/skills', skills: [] });

  const reports = await Promise.all(Object.entries(tasks).map(([sessionId, prompt]) => work(sessionId, prompt)));
  console.log(reports.join('\n'));
} finally {
  await sandbox.destroy();
}
