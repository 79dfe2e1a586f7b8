import { isKnown, programOf, type Words } from './words.ts';

/** How a program with subcommands reads what comes before one. An option that is not listed may take a value or not. */
export interface Syntax {
  /** Words that take the next word as their value. */
  readonly valued?: RegExp;
  /** Words that take none. */
  readonly alone?: RegExp;
}

const oneOf = (words: string): RegExp => new RegExp(`^(${words.replaceAll(' ', '|')})$`);
const syntax = (valued: string, alone: string): Syntax => ({ valued: oneOf(valued), alone: oneOf(alone) });

const containers = syntax(
  '-[cHl] --config --context --connection --host --log-level --tlscacert --tlscert --tlskey --url',
  '-D --debug --tls --tlsverify --remote container image',
);
const cluster = syntax(
  '-[ns] --namespace --context --kube-context --kubeconfig --cluster --server --user --token --as --request-timeout',
  '--debug --insecure-skip-tls-verify',
);
const infrastructure = { alone: oneOf('-help -version') };

export const syntaxes: ReadonlyMap<string, Syntax> = new Map(
  Object.entries({
    git: syntax(
      '-[cC] --git-dir --work-tree --namespace --super-prefix --config-env --attr-source --shallow-file',
      '-[pP] --paginate --bare --no-[a-z-]+ --[a-z]+-pathspecs',
    ),
    npm: syntax('-[Cw] --prefix --workspace --registry --loglevel --userconfig --cache', '-[gsqy] --global --silent'),
    pnpm: syntax(
      '-[CF] --dir --filter --reporter --loglevel',
      '-[rwgs] --recursive --workspace-root --silent recursive',
    ),
    yarn: syntax('--cwd --registry --cache-folder workspace', '-s --silent --verbose --offline global'),
    bun: syntax('--cwd --filter', '--bun --silent'),
    cargo: syntax('-[CZ] --color --config', '\\+.+ -v+ -q --verbose --quiet --locked --offline --frozen'),
    rustup: { alone: oneOf('\\+.+ -[vq] --verbose --quiet') },
    go: { valued: oneOf('--?C') },
    pip: syntax(
      '--python --log --proxy --retries --timeout --cert --cache-dir --trusted-host',
      '-v+ -q+ --verbose --quiet --isolated --no-input --no-cache-dir --disable-pip-version-check',
    ),
    uv: syntax(
      '--directory --project --cache-dir --config-file --color',
      '-v+ -q+ -n --verbose --quiet --offline --no-cache --no-config',
    ),
    poetry: syntax('-[CP] --directory --project', '-v+ -[qn] --quiet --no-interaction --no-ansi'),
    docker: containers,
    podman: containers,
    kubectl: cluster,
    helm: cluster,
    gh: { valued: oneOf('-R --repo') },
    terraform: infrastructure,
    tofu: infrastructure,
    aws: syntax('--profile --region --output --endpoint-url --query', '--debug --no-cli-pager --no-paginate'),
    gcloud: syntax('--project --account --configuration --format', '-q --quiet alpha beta'),
    systemctl: syntax('-[HMt] --host --machine --type', '-q --user --system --now --quiet --no-pager'),
    apt: syntax('-[cot]', '-y -q+ --yes'),
    'apt-get': syntax('-[cot]', '-y -q+ --yes'),
  }),
);

/** For each program, groups of words that mean the same as the first of the group. */
const synonyms = new Map(
  Object.entries({
    git: ['-f --force'],
    rm: ['-f --force', '-r -R --recursive'],
    npm: [
      'install i in ins inst insta instal isnt isnta isntal isntall add',
      'uninstall un unlink remove rm r',
      'ci clean-install ic',
      'update up upgrade',
      'run run-script',
      'test t tst',
      'exec x',
      'publish pu pub publ publi publis',
      '-g --global',
    ],
    pnpm: ['install i', 'remove rm un uninstall', 'update up upgrade', '-g --global'],
    bun: ['install i', 'add a', 'remove rm'],
    cargo: ['build b', 'check c', 'run r', 'test t', 'remove rm'],
  }).map(([program, groups]) => [
    program,
    new Map(groups.flatMap((group) => group.split(' ').map((word, _, [first = word]) => [word, first] as const))),
  ]),
);

/** A command in the spelling that rules are compared in. */
export interface Spelled {
  /** Without its directory. */
  readonly name: string;
  /** Also without a version, as in `pip3` or `wrangler@latest`. */
  readonly program: string;
  readonly args: Words;
  /** 1 if the first of `args` was a part of the program's name, as in `git-push`. */
  readonly shift: number;
}

export function spell(words: Words): Spelled {
  const whole = programOf(words) ?? '';
  const [, name = whole, subcommand] = /^(git|docker|podman|cargo|kubectl|gh)-(.+)$/.exec(whole) ?? [];
  const program = name.replace(/(?<=.)@.*$/s, '').replace(/^(pip|python)[\d.]+$/, '$1');
  const same = synonyms.get(program);
  const args = [...(subcommand ? [subcommand] : []), ...words.slice(1)];
  return {
    name,
    program,
    args: args.map((word) => (isKnown(word) && same?.get(word)) || word),
    shift: subcommand ? 1 : 0,
  };
}

export const isOption = (word: string): boolean => word.length > 1 && word.startsWith('-');

/** Where the next word that is neither an option nor an option's value can be, from any of the `starts` on. */
export function nextOperands(args: Words, starts: readonly number[], { valued, alone }: Syntax = {}): number[] {
  const found = new Set<number>();
  // The loop reaches what it adds.
  const reached = new Set(starts);
  for (const index of reached) {
    const [word, next] = [args[index], args[index + 1]];
    if (word === undefined) continue;
    if (!isKnown(word) || !isOption(word)) found.add(index);
    if (!isKnown(word)) continue;
    const unlisted = isOption(word) && !valued?.test(word) && !alone?.test(word);
    // npm lets any switch take `true` or `false`.
    const mayTakeValue = unlisted ? word !== '--' && !word.includes('=') : next === 'true' || next === 'false';
    if (unlisted || alone?.test(word)) reached.add(index + 1);
    if (valued?.test(word) || (isOption(word) && mayTakeValue)) {
      reached.add(index + 2);
      if (typeof next === 'object' && !next.single) found.add(index + 1);
    }
  }
  return [...found];
}
