import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { merge } from '../plan/entries.ts';
import { projectFileOf } from '../plan/project-file.ts';
import { settle } from '../plan/settle.ts';
import { review } from '../plan/trust.ts';
import { readPreset } from './choose.ts';
import { requireReach } from './local-servers.ts';
import { accessFor } from './needs.ts';
import { presets } from './presets.ts';
import { stillStanding } from './standing.ts';

const flags = (...pairs) => pairs.map(([key, text]) => ({ key, text, label: `--${key}`, base: '/' }));
const planOf = (...pairs) => settle(flags(...pairs), 'https://example.com/a.git');
const fileOf = (content) => projectFileOf('/sandbay.json', Buffer.from(JSON.stringify(content, null, 1)));
const claude = ['agent', 'claude'];

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.startsWith('ANTHROPIC_')) vi.stubEnv(name, undefined);
  vi.stubEnv('ANTHROPIC_API_KEY', 'hush');
});
afterEach(() => vi.unstubAllEnvs());

test.for(Object.entries(presets))('the preset %s is one that a project could have written', ([name, preset]) => {
  expect(readPreset(flags(['agentPresets', `${name}=${JSON.stringify(preset)}`])[0])).toEqual({ name, preset });
});

test('the key goes to the maker’s host, or to the one server that the user’s variable names', () => {
  expect(planOf(['agent', ' Claude']).access.secrets).toEqual([
    { name: 'ANTHROPIC_API_KEY', host: 'api.anthropic.com', value: 'hush' },
  ]);
  vi.stubEnv('ANTHROPIC_BASE_URL', 'https://LLM.corp.test:8443/anthropic');
  const { agent, access, env } = planOf(claude);
  expect(env).toEqual({ ANTHROPIC_BASE_URL: 'https://LLM.corp.test:8443/anthropic' });
  expect(accessFor(agent, access, {})).toMatchObject({
    secrets: [{ host: 'llm.corp.test' }],
    allowedHosts: ['llm.corp.test'],
    allowedServers: ['llm.corp.test:8443'],
  });
});

test.for([
  [{ ANTHROPIC_API_KEY: ' ' }, [claude], /Export ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN\. A subscription/],
  [{ ANTHROPIC_BASE_URL: 'llm.corp.test' }, [claude], /must be an address such as https:/],
  [{ ANTHROPIC_BASE_URL: 'https://me:hush@llm.test' }, [claude], /^(?!.*hush).*login or query/],
  [{ ANTHROPIC_BASE_URL: 'http://10.0.0.5:4000' }, [claude], /10\.0\.0\.5 unencrypted\. Use https/],
  [{ ANTHROPIC_BASE_URL: 'http://0.0.0.0:4000' }, [claude], /Write localhost/],
  [{}, [claude, ['env', 'ANTHROPIC_BASE_URL=https://other.test']], /does not decide where your ANTHROPIC_API_KEY goes/],
  [{}, [claude, ['network', 'deny-all']], /admits nothing, so --agent claude cannot work/],
  [{}, [['agent', 'constructor']], /must be one of claude, codex, pi, gemini, opencode, but/],
  [{}, [['agentArgs', '-v']], /Name one with --agent/],
])('with %j, %j is refused', ([variables, pairs, message]) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(() => planOf(...pairs)).toThrow(message);
});

test('a flag that names another agent undoes the file’s, with its arguments', async () => {
  const { entries } = await fileOf({ agent: 'claude', agentArgs: ['--model=opus'] });
  const agentWith = (name) => settle(merge(entries, flags(['agent', name])), 'https://example.com/a.git').agent;
  expect(['claude', 'pi'].map((name) => agentWith(name)?.flags)).toEqual([['--model=opus'], []]);
});

test('the words after -- are a prompt only beside --agent', async () => {
  const { entries } = await fileOf({ agent: 'claude', agentArgs: ['--model=opus'], setup: 'true' });
  const keysFor = (words, ...given) =>
    stillStanding(entries, flags(...given), words)
      .map(({ key }) => key)
      .sort();
  for (const words of [['npm', 'test'], ['./my script'], undefined]) expect(keysFor(words)).toEqual(['setup']);
  for (const keys of [keysFor([]), keysFor(['fix it'], claude)]) expect(keys).toEqual(['agent', 'agentArgs', 'setup']);
  expect(() => keysFor(['fix it'])).toThrow('For a prompt, add --agent claude.');
});

test.for([
  'http://127.0.0.1:4000',
  'http://127.0.0.2:4000',
  'http://localhost',
  'https://127.8.9',
  'https://model.localhost',
  'https://LOCALHOST.',
  'https://[::ffff:127.0.0.2]',
  'https://[::]',
])('a key for %s goes to no other machine', (url) => {
  vi.stubEnv('ANTHROPIC_BASE_URL', url);
  const { agent } = planOf(claude);
  expect(() => requireReach({ name: 'native' }, agent)).not.toThrow();
  expect(() => requireReach({ name: 'ssh' }, agent)).toThrow(/cannot reach your \S+ from another machine/);
});

test('the trust question shows the keys, hosts and files that a preset takes', async () => {
  const mine = {
    program: 'mine',
    keys: [{ variable: 'MY_KEY', url: 'https://api.mine.test/v1' }],
    hosts: ['docs.mine.test'],
    passEnv: ['MY_MODEL'],
    files: ['.mine/rules.md'],
  };
  const { standing, grants } = await review(await fileOf({ agent: 'pi', agentPresets: { mine } }));
  expect(standing).toBe('unknown');
  expect(grants.map(({ what }) => what)).toEqual(
    expect.arrayContaining([
      'for pi, send your OPENAI_API_KEY to api.openai.com, or to the host in your OPENAI_BASE_URL',
      'define the agent: mine',
      'for mine, run: mine',
      'for mine, send your MY_KEY to api.mine.test',
      'for mine, admit the hosts: docs.mine.test',
      'for mine, pass your variables: MY_MODEL',
      'for mine, copy in, less credentials: ~/.mine/rules.md',
    ]),
  );
});

test.for([
  [{ progam: 'a' }, /line \d+: .*progam/],
  [{ program: 'a', files: ['../other/notes'] }, /line 3.*must be a path inside HOME/],
  [{ program: 'a', settings: { '/etc/a.json': {} } }, /must be a path inside HOME/],
  [{ program: 'a', hosts: ['https://a.test'] }, /cannot take that host/],
  [{ program: 'a', unattended: ['-p'] }, /must hold \{prompt\}/],
])('the preset %j is refused', async ([mine, message]) => {
  await expect(fileOf({ agentPresets: { mine } })).rejects.toThrow(message);
});
