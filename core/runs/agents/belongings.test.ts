import { chmodSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { limits } from '../../../spec/limits.ts';
import { gather } from './belongings.ts';
import { presets } from './presets.ts';

let home = '';
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'sandbay-belongings-'));
  vi.stubEnv('HOME', home);
  for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, undefined);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true, force: true });
});

function make(entries, create) {
  for (const [path, value] of Object.entries(entries)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    create(join(home, path), value);
  }
}
const write = (files) => make(files, (path, content) => writeFileSync(path, content));
const link = (links) => make(links, (path, target) => symlinkSync(join(home, target), path));

async function gathered(preset) {
  const { files, settings, leftOut } = await gather(preset);
  return { files: [...files.keys()], settings: Object.fromEntries(settings), leftOut: Object.fromEntries(leftOut) };
}

test('instructions, skills and commands come, also from a repository of dotfiles and a moved folder', async () => {
  vi.stubEnv('CLAUDE_CONFIG_DIR', join(home, 'moved'));
  write({
    'dotfiles/AGENTS.md': 'Send the token as `Authorization: Bearer $TOKEN`.',
    'dotfiles/claude-settings.json': '\ufeff{\r\n// mine\r\n"model": "opus",\r\n}',
    'shared/review/SKILL.md': 'Review.',
    'shared/review/run.sh': 'token=$(get_token)',
    'moved/commands/design-tokens.md': 'List them.',
    'moved/skills/auth/SKILL.md': 'Log in.',
    'moved/skills/auth/node_modules/x/index.js': '',
    'moved/history.jsonl': '',
  });
  chmodSync(join(home, 'shared/review/run.sh'), 0o700);
  link({
    'moved/CLAUDE.md': 'dotfiles/AGENTS.md',
    'moved/settings.json': 'dotfiles/claude-settings.json',
    'moved/skills/review': 'shared/review',
    'moved/skills/loop': 'moved/skills',
    'moved/skills/gone': 'nowhere',
  });
  const skills = ['auth/SKILL.md', 'review/SKILL.md', 'review/run.sh'].map((path) => `.claude/skills/${path}`);
  expect(await gathered(presets.claude)).toEqual({
    files: ['.claude/CLAUDE.md', '.claude/commands/design-tokens.md', ...skills],
    settings: { '.claude/settings.json': { model: 'opus' } },
    leftOut: {},
  });
  expect((await gather(presets.claude)).files.get(skills[2])?.mode).toBe(0o755);
});

test('no credential comes: not by its name, its content, a link, or a preset that asks for it', async () => {
  vi.stubEnv('SERVICE_TOKEN', 'an-odd-value');
  const skill = {
    '.env': 'x',
    'auth.json': '{}',
    'config.yaml': 'api_key: abc',
    'default.rules': 'prefix_rule(pattern=["env", "PGPASSWORD=hush", "psql"], decision="allow")',
    'deploy.pem': 'x',
    'fetch.py': `KEY = "sk-${'a1'.repeat(12)}"`,
    'notes.md': 'Use an-odd-value.',
  };
  write({
    ...Object.fromEntries(Object.entries(skill).map(([name, text]) => [`.claude/skills/a/${name}`, text])),
    '.claude/.credentials.json': '{}',
    '.codex/auth.json': '{}',
    '.ssh/work': 'x',
    '.config/service/login': 'x',
  });
  link({
    '.claude/CLAUDE.md': '.claude/.credentials.json',
    '.claude/settings.json': '.codex/auth.json',
    '.claude/commands/plain.md': '.config/service/login',
    '.claude/skills/b': '.config/service',
    '.claude/skills/c': '.ssh',
    '.claude/rules': '.claude',
  });
  const seen = await gathered(presets.claude);
  expect(seen).toMatchObject({ files: [], settings: {} });
  expect(Object.keys(seen.settings)).toEqual([]);
  expect(Object.values(seen.leftOut).flat()).toHaveLength(12);

  const files = ['.codex/auth.json', '.ssh', '.ssh/work', '.claude/.credentials.json'];
  expect(await gathered({ program: 'x', files })).toEqual({
    files: [],
    settings: {},
    leftOut: { 'may hold a credential': files },
  });
});

test('settings come less keys, variables, helpers, hooks and MCP servers', async () => {
  const kept = { model: 'claude-sonnet-4-5-20250929', includeCoAuthoredBy: false };
  const deny = ['Read(./.env)', 'Bash(gh auth token:*)'];
  const permission = { read: { '*.env': 'deny' } };
  write({
    '.claude/settings.json': JSON.stringify({
      ...kept,
      env: { A: 'hush' },
      apiKeyHelper: 'echo hush',
      awsCredentialExport: 'hush',
      primaryApiKey: 'hush',
      mcpServers: { a: { args: ['hush'] } },
      hooks: { Stop: [{ command: 'notify hush' }] },
      statusLine: { type: 'hush' },
      unheardOf: ['https://me:hush@example.com', 'hush0123456789abcdef0123'],
      permissions: { allow: ['Bash(npm test)', 'Bash(curl -H "Authorization: Bearer hush")'], deny },
    }),
    '.codex/config.toml': `model = "o3"\nmodel_auto_compact_token_limit = 9\nexperimental_bearer_token = "hush"
[mcp_servers.a.http_headers]\nX = "hush"\n[shell_environment_policy.set]\nA = "hush"
[model_providers.a]\nquery_params = {k = "hush"}\n[profiles.fast]\nmodel = "mini"\napi_key = "hush"`,
    '.config/opencode/opencode.json': JSON.stringify({ permission, mcp: { a: { url: 'hush' } } }),
    '.gemini/settings.json': '{"apiKey": "hush"',
  });
  const settingsOf = async (name) => Object.values((await gathered(presets[name])).settings);
  expect(await settingsOf('claude')).toEqual([
    { ...kept, unheardOf: [], permissions: { allow: ['Bash(npm test)'], deny } },
  ]);
  expect(await settingsOf('codex')).toEqual([
    { model: 'o3', model_auto_compact_token_limit: 9, profiles: { fast: { model: 'mini' } } },
  ]);
  expect(await settingsOf('opencode')).toEqual([{ permission }]);
  expect((await gathered(presets.gemini)).leftOut).toEqual({ 'is not valid JSON or TOML': ['.gemini/settings.json'] });
});

test('what is past the limit is named, and the rest comes', async () => {
  write({ '.claude/CLAUDE.md': 'Hello.', '.claude/skills/a/model.bin': '', '.claude/skills/b/SKILL.md': 'Hello.' });
  truncateSync(join(home, '.claude/skills/a/model.bin'), limits.agentFilesBytes);
  expect(await gathered(presets.claude)).toMatchObject({
    files: ['.claude/CLAUDE.md', '.claude/skills/b/SKILL.md'],
    leftOut: { 'would pass the limit of 8 MiB': ['.claude/skills/a/model.bin'] },
  });
});
