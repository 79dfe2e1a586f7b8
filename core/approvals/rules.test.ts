import { expect, test } from 'vitest';
import { objections } from './rules.ts';

const verdict = (source, approvals) => {
  const decisions = objections(source, approvals).map(({ decision }) => decision);
  return decisions.includes('deny') ? 'deny' : (decisions[0] ?? 'allow');
};
const noPush = { rules: [{ prefix: 'git push', decision: 'deny' }] };
const resolver = () => 'accept';

test.each(
  [
    'git push origin main',
    'true | git push',
    'true && false || git push &',
    'true\ngit push',
    'echo "$(git push)"',
    'echo `git push`',
    'cat <(git push)',
    'X=$(git push)',
    'echo $((1 + $(git push)))',
    'echo > "$(git push)"',
    'cat <<END\n$(git push)\nEND',
    'f() { git push; }',
    'for a in 1; do if true; then (git push); fi; done',
    'A=1 /usr/bin/git  "pu"sh',
    "\\git $'\\x70ush'",
    "sh -c 'git push'",
    "sh +c 'git push'",
    'bash -euo pipefail -lc "true; git push"',
    'env -u A B=1 git push',
    'env -- B=1 git push',
    'sudo -u me nice -n 5 timeout -s KILL 3 nohup git push',
    'time command git push',
    'eval git push',
    "trap 'git push' EXIT",
    'xargs -n1 git push',
    'find . -exec git push {} \\;',
    [['git', 'push']],
    [['env', 'A=1', 'sh', '-c', 'true; git push']],
  ].map((source) => (Array.isArray(source) ? source : [source])),
)('a denied command is found in %j', (source) => {
  expect(verdict(source, noPush)).toBe('deny');
});

test.each([
  'echo "unclosed',
  'echo $(if)',
  '$TOOL status',
  'git $ACTION',
  'git pu?h',
  'git {push,pull}',
  'sh -c "$SCRIPT"',
  'eval "$SCRIPT"',
  'echo true | sh',
  'source <(echo true)',
  'env -S "git push"',
  'xargs git',
  'xargs -I % sh -c %',
  `${'env '.repeat(40)}true`,
])('%j cannot be known, and asks', (script) => {
  expect(verdict(script, noPush)).toBe('ask');
});

test.each([
  '',
  'git status # git push',
  'git pushy',
  'echo git push',
  "echo '$(git push)'",
  "cat <<'END'\n$(git push)\nEND",
  'git log "$REF" *.ts',
  '[ -f x ] && export A=$B',
  'command -v git push',
  'sh build.sh "$A"',
  'rm -rf build',
])('%j runs', (script) => {
  expect(verdict(script, noPush)).toBe('allow');
});

test('the words of an argv are never read as a script', () => {
  expect(verdict(['echo', '$(git push)', ';', 'git push'], noPush)).toBe('allow');
});

test('the longest prefix wins, then the strictest, and only the very program is allowed', () => {
  const rules = [
    { prefix: [], decision: 'ask' },
    { prefix: 'git', decision: 'allow' },
    { prefix: ['git', 'push'], decision: 'allow' },
    { prefix: ' git  push ', decision: 'deny' },
    { prefix: 'git push --dry-run', decision: 'allow' },
  ];
  const scripts = ['git log', 'git push', 'git push --dry-run', 'git log | wc', './git log'];
  expect(scripts.map((script) => verdict(script, { rules }))).toEqual(['allow', 'deny', 'allow', 'ask', 'ask']);
});

test.each([
  ['rm -rf x', 'ask'],
  ['/bin/rm x -f -R', 'ask'],
  ['rm --recursive --force x', 'ask'],
  ['ls | xargs rm -vfr', 'ask'],
  ['rm $FLAGS x', 'ask'],
  ['rm -r x', 'allow'],
  ['rm -f *.log build/$NAME', 'allow'],
  ['rm -- -rf "$A"', 'allow'],
])('with only a resolver, %j gives %s', (script, expected) => {
  expect(verdict(script, { resolver })).toBe(expected);
});

test('a rule can allow a forced removal, but a rule for every command does not', () => {
  expect(verdict('rm -rf dist', { resolver, rules: [{ prefix: 'rm -rf dist', decision: 'allow' }] })).toBe('allow');
  expect(verdict('rm -rf dist', { resolver, rules: [{ prefix: [], decision: 'allow' }] })).toBe('ask');
});
