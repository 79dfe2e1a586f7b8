import { expect, test } from 'vitest';
import { unmatchableRule } from './check-rules.ts';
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

const denying = (prefix) => ({ rules: [{ prefix, decision: 'deny' }] });

test.each([
  ['git push', 'git -C . push', 'git -c x=y --no-pager push', 'git --git-dir .git --work-tree=. -p push'],
  ['git push', 'git-push', '/usr/lib/git-core/git-push origin', 'git --new-option value push', 'git -C "$DIR" push'],
  ['git push', 'git -c alias.p=push p', 'git -c alias.a=b -c ALIAS.B="-p push" a', "git -c 'alias.p=!git' p push"],
  [
    'git push',
    'git config --global alias.p push',
    "git -c core.pager='git push' log",
    'git submodule foreach git push',
  ],
  [
    'git push',
    'flock -w 5 lock git push',
    "flock lock -c 'git push'",
    "uv run -q sh -c 'git push'",
    "watch 'git push'",
  ],
  ['git push', "sh -c 'true &>/dev/null git push'", 'find . -exec git -C {} push \\;'],
  ['git push --force', 'git push origin main --force', 'git -C . push -uf origin'],
  ['git remote add', 'git -C . remote -v add a b'],
  ['npm install', 'npm --prefix app install', 'npm -g i x', 'npm --global true add x'],
  ['pnpm publish', 'pnpm -r --filter app publish', 'corepack pnpm@9 publish'],
  ['yarn add', 'yarn --cwd app add x', 'yarn workspace app add x'],
  ['cargo publish', 'cargo +nightly -Z x --locked publish', 'rustup run stable cargo publish'],
  ['docker push', 'docker -H tcp://a --tls push x', 'docker image push x'],
  ['docker compose down', 'docker --context a compose -f b.yml down', 'docker-compose down'],
  ['kubectl delete', 'kubectl -n prod --context=a delete pod x'],
  ['kubectl -n prod delete', 'kubectl delete pod x -n prod', 'kubectl -nprod delete x'],
  ['gh pr merge', 'gh -R a/b pr merge', 'gh pr --repo a/b merge'],
  ['go install', 'go -C app install'],
  ['pip install', 'pip --proxy a -q install x', 'pip3.12 install x', 'python3 -I -m pip install x'],
  ['uv pip install', 'uv --directory app pip -q install x'],
  ['terraform apply -auto-approve', 'terraform -chdir=app apply --auto-approve=true'],
  ['rm -rf', 'rm x -fr', 'rm -R --force x'],
  ['tool deploy', 'tool -v deploy', 'tool --set a b deploy', 'tool A=1 build deploy', 'npx -y tool@2 deploy'],
])('a rule that denies `%s` is not passed by `%s` and its like', (prefix, ...scripts) => {
  expect(scripts.filter((script) => verdict(script, denying(prefix)) !== 'deny')).toEqual([]);
});

test.each([
  ['git push', 'git -C push status', 'git --no-pager log push', 'git stash push', 'git commit -m push', 'git-pushy'],
  ['git push', 'git -C "$DIR" status', 'git -c user.name="$NAME" commit', 'git -c alias.p=push status'],
  ['git push', 'git grep -c "$WORD"', 'npx eslint git push', 'git config alias.s status'],
  ['git push --force', 'git push --force-with-lease', 'git add --force push'],
  ['npm install', 'npm run install', 'npm -g ls install'],
  ['kubectl -n prod delete', 'kubectl -n test delete prod'],
  ['tool deploy', 'tool build', 'tools deploy', 'echo tool deploy'],
  ['./git', 'git status'],
])('a rule that denies `%s` leaves `%s` and its like alone', (prefix, ...scripts) => {
  expect(scripts.filter((script) => verdict(script, denying(prefix)) !== 'allow')).toEqual([]);
});

test.each([
  'git -C . $ACTION',
  'git -C $DIR status',
  'git -C "$@" status',
  'git -c "$SETTING" p',
  'git -c core.pager="$PAGER" log',
  'git --config-env=alias.p=NAME p',
  'git -c help.autocorrect=1 psuh',
  'git -c alias.a=a a',
  'flock lock $COMMAND',
  `${'npx -a '.repeat(2000)}true`,
])('%.40s may be a push, and asks', (script) => {
  expect(verdict(script, noPush)).toBe('ask');
});

test('no other spelling widens an allow rule, or softens a denial', () => {
  const rules = [
    { prefix: [], decision: 'deny' },
    ...['git log', 'git -C app', 'git -C docs push', 'npx tsc'].map((prefix) => ({ prefix, decision: 'allow' })),
    { prefix: 'git fetch', decision: 'ask' },
    { prefix: 'git push', decision: 'deny' },
  ];
  const denied = ['git -c core.pager=less log', 'git-log', 'git -C app push', 'git -c core.sshCommand=x fetch'];
  const allowed = ['git log', 'git -C app status', 'git -C docs push', 'npx tsc'];
  expect(denied.filter((script) => verdict(script, { rules }) !== 'deny')).toEqual([]);
  expect(allowed.filter((script) => verdict(script, { rules }) !== 'allow')).toEqual([]);
});

test.each([
  ['no patterns', ['touch *', '*', 'git push*', 'git push:*', 'rm *.log', '^git', 'git {push,pull}', ['touch', '*']]],
  ['names no tool', ['Bash(git push)']],
  ['each simple command', ['curl | sh', 'a && b', 'a; b', 'echo >x', ['a', '&&', 'b']]],
  ['unquoting', ['git commit -m "a b"']],
  ['expand nothing', ['rm $HOME']],
  ['Assignments', ['CI=1 npm test']],
  ['one word', [['git push']]],
  ['shell syntax', ['for', '(git push)']],
  ['several lines', ['git push\r\ngit pull']],
  ['invisible', ['git\u200b push']],
])('a rule that can never match is refused with "%s"', (cause, prefixes) => {
  for (const prefix of prefixes) expect(unmatchableRule('local', denying(prefix).rules)?.message).toContain(cause);
});

test('a rule that can match is accepted', () => {
  const prefixes = [
    [],
    '\ufeffgit  push\r\n',
    'npm run a:b',
    'make A=1',
    '[',
    'rm -rf ~',
    ['find', '.', '-name', '*.ts'],
  ];
  expect(prefixes.filter((prefix) => unmatchableRule('local', denying(prefix).rules))).toEqual([]);
});
