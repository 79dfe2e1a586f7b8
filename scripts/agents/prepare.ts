// Installs Claude Code ahead of the tests, so that those which run side by side do not each install it.
import { installedClaudeCode } from './claude-code.ts';
import { cannotIsolate } from './isolated.ts';

if (cannotIsolate === undefined) await installedClaudeCode();
