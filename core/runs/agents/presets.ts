import type { AgentKey, AgentPreset } from '../../support/generated/types.ts';
import { placeholderFor } from '../secrets.ts';

const anthropic = {
  variable: 'ANTHROPIC_API_KEY',
  url: 'https://api.anthropic.com',
  urlVariable: 'ANTHROPIC_BASE_URL',
};
const openai = { variable: 'OPENAI_API_KEY', url: 'https://api.openai.com/v1', urlVariable: 'OPENAI_BASE_URL' };
const google = { variable: 'GEMINI_API_KEY', url: 'https://generativelanguage.googleapis.com' };
const openRouter = { variable: 'OPENROUTER_API_KEY', url: 'https://openrouter.ai/api/v1' };

const inFolder = (folder: string, ...names: string[]): string[] => names.map((name) => `${folder}/${name}`);

/** Codex's own provider wants a login that is stored in a file. This one reads the variable. */
const forCodex = (key: AgentKey): AgentKey => ({
  ...key,
  settings: {
    '.codex/config.toml': {
      model_provider: 'sandbay',
      model_providers: { sandbay: { name: 'OpenAI', base_url: '{url}', env_key: '{variable}' } },
    },
  },
});

/** Pi reads no variable for an address. */
const forPi = (provider: string, key: AgentKey): AgentKey => ({
  ...key,
  settings: { '.pi/agent/models.json': { providers: { [provider]: { baseUrl: '{url}' } } } },
});

export const presets: Readonly<Record<string, AgentPreset>> = {
  claude: {
    program: 'claude',
    install: 'npm install -g @anthropic-ai/claude-code',
    keys: [anthropic, { ...anthropic, variable: 'ANTHROPIC_AUTH_TOKEN' }],
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_INSTALLATION_CHECKS: '1' },
    passEnv: ['ANTHROPIC_MODEL', ...['OPUS', 'SONNET', 'HAIKU'].map((size) => `ANTHROPIC_DEFAULT_${size}_MODEL`)],
    files: [
      ...inFolder('.claude', 'CLAUDE.md', 'settings.json', 'keybindings.json'),
      ...inFolder('.claude', 'rules', 'commands', 'agents', 'output-styles', 'skills'),
    ],
    movedBy: { CLAUDE_CONFIG_DIR: '.claude' },
    without: ['enabledPlugins', 'extraKnownMarketplaces', 'sandbox', 'statusLine', 'fileSuggestion'],
    settings: {
      '.claude.json': {
        hasCompletedOnboarding: true,
        // It knows a key by its last 20 characters.
        customApiKeyResponses: { approved: [placeholderFor(anthropic.variable).slice(-20)] },
      },
    },
    interactive: ['{flags}', '--', '{prompt}'],
    unattended: ['--print', '{flags}', '--', '{prompt}'],
    unasked: {
      flags: ['--dangerously-skip-permissions'],
      // Without it, root may not use the flag.
      env: { IS_SANDBOX: '1' },
      settings: {
        '.claude.json': { projects: { '{checkout}': { hasTrustDialogAccepted: true } } },
        '.claude/settings.json': { skipDangerousModePermissionPrompt: true, enableAllProjectMcpServers: true },
      },
    },
  },
  codex: {
    program: 'codex',
    install: 'npm install -g @openai/codex',
    keys: [forCodex({ ...openai, variable: 'CODEX_API_KEY' }), forCodex(openai)],
    files: [...inFolder('.codex', 'AGENTS.md', 'config.toml', 'prompts', 'rules', 'skills'), '.agents/skills'],
    movedBy: { CODEX_HOME: '.codex' },
    without: ['model_providers', 'projects', 'notify', 'plugins', 'marketplaces'],
    settings: {
      '.codex/config.toml': {
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        features: { plugins: false, apps: false, daemon_auto_start: false },
      },
    },
    interactive: ['{flags}', '--', '{prompt}'],
    unattended: ['exec', '{flags}', '--', '{prompt}'],
    unasked: {
      flags: ['--dangerously-bypass-approvals-and-sandbox'],
      settings: { '.codex/config.toml': { projects: { '{checkout}': { trust_level: 'trusted' } } } },
    },
  },
  pi: {
    program: 'pi',
    install: 'npm install -g @earendil-works/pi-coding-agent',
    keys: [forPi('anthropic', anthropic), forPi('openai', openai), google, openRouter],
    env: { PI_OFFLINE: '1' },
    files: [
      ...inFolder('.pi/agent', 'AGENTS.md', 'SYSTEM.md', 'APPEND_SYSTEM.md', 'settings.json', 'keybindings.json'),
      ...inFolder('.pi/agent', 'prompts', 'themes', 'skills'),
      '.agents/skills',
    ],
    movedBy: { PI_CODING_AGENT_DIR: '.pi/agent' },
    without: ['packages', 'extensions', 'sessionDir', 'shellPath'],
    interactive: ['{flags}', '--', '{prompt}'],
    unattended: ['--print', '{flags}', '--', '{prompt}'],
    unasked: { flags: ['--approve'] },
  },
  gemini: {
    program: 'gemini',
    install: 'npm install -g @google/gemini-cli',
    keys: [{ ...google, urlVariable: 'GOOGLE_GEMINI_BASE_URL' }],
    passEnv: ['GEMINI_MODEL'],
    files: [...inFolder('.gemini', 'GEMINI.md', 'settings.json', 'commands', 'agents', 'skills'), '.agents/skills'],
    settings: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      },
    },
    interactive: ['{flags}', '--prompt-interactive={prompt}'],
    unattended: ['{flags}', '--prompt={prompt}'],
    unasked: {
      flags: ['--approval-mode=yolo', '--skip-trust'],
      settings: { '.gemini/settings.json': { tools: { sandbox: false } } },
    },
  },
  opencode: {
    program: 'opencode',
    install: 'npm install -g opencode-ai',
    keys: [
      { ...anthropic, url: `${anthropic.url}/v1` },
      openai,
      { ...google, variable: 'GOOGLE_GENERATIVE_AI_API_KEY' },
      openRouter,
      { variable: 'OPENCODE_API_KEY', url: 'https://opencode.ai/zen/v1' },
    ],
    hosts: ['models.dev'],
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1' },
    files: [
      ...inFolder('.config/opencode', 'AGENTS.md', 'opencode.json', 'opencode.jsonc', 'tui.json'),
      ...inFolder('.config/opencode', 'agent', 'agents', 'command', 'commands', 'skill', 'skills'),
      '.agents/skills',
    ],
    movedBy: { XDG_CONFIG_HOME: '.config' },
    without: ['plugin', 'provider'],
    interactive: ['{flags}', '--prompt={prompt}'],
    unattended: ['run', '{flags}', '--', '{prompt}'],
    unasked: { flags: ['--auto'] },
  },
};
