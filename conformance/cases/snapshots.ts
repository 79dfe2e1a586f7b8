import type { Template } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, fails, has, must } from '../support/assert.ts';
import { type Context, freshId } from '../support/context.ts';
import { Inside } from '../support/inside.ts';

const temporary = `"\${TMPDIR:-/tmp}/file"`;
const fill = `echo root > file; echo home > "$HOME/file"; echo tmp > ${temporary}; echo "$PWD/file" > baked`;
const read = `cat file "$HOME/file" ${temporary} "$(cat baked)"`;
const filled = 'root\nhome\ntmp\nroot\n';

/** Removes them when the case ends, if it has not. */
export const removeLater = (t: Context, label: string): void =>
  t.defer(async () => {
    for (const snapshot of await must(t.cleaner.listSnapshots()))
      if (snapshot.label === label) await must(t.cleaner.removeSnapshot({ id: snapshot.id }));
  });

export const snapshots: readonly Case[] = [
  {
    id: 'snapshots.fork',
    rule: 'A fork has its source’s files and variables, shares no file with it, and outlives it. The source’s processes go on.',
    checks: ['Sandbox.fork'],
    sees: ['AlreadyExists'],
    when: { snapshots: true },
    async run(t) {
      const source = await t.create({ env: { KEPT: 'value' } });
      await source.sh(`${fill}; (until [ -e go ]; do sleep 0.05; done; echo yes > went) >/dev/null 2>&1 &`);
      await fails('A fork with a taken id', source.sandbox.fork({ id: source.sandbox.id }), 'AlreadyExists');
      const sandbox = await must(source.sandbox.fork({ id: freshId() }));
      const fork = new Inside(sandbox, sandbox.root, t.defer);
      await fork.prints(`${read}; echo "$KEPT"`, `${filled}value\n`);
      await fork.sh('echo more >> "$(cat baked)"');
      await source.prints(`touch go; ${read}`, filled);
      await source.awaitFile('went');
      await must(source.sandbox.destroy());
      await fork.prints('cat file "$(cat baked)"', 'root\nmore\nroot\nmore\n');
      await fork.lacks('The fork, after a write to its source', 'go');
    },
  },
  {
    id: 'snapshots.restore',
    rule: 'A snapshot holds the files as they were, outlives its source, and is listed until it is removed. Pruning spares it.',
    checks: [
      'Sandbox.snapshot',
      'Provider.create',
      'Provider.listSnapshots',
      'Provider.removeSnapshot',
      'Provider.pruneSnapshots',
    ],
    sees: ['NotFound'],
    when: { snapshots: true },
    async run(t) {
      const label = freshId();
      removeLater(t, label);
      const source = await t.create();
      await source.sh(fill);
      const { id } = await must(source.sandbox.snapshot({ label }));
      await source.sh('echo later >> file');
      await must(source.sandbox.destroy());
      const copy = await t.create({ snapshot: id });
      // Longer than any clock has run, since the provider may hold snapshots that are not the suite's.
      equal('Pruning what is recent', await must(t.provider.pruneSnapshots({ unusedForMs: Date.now() })), []);
      const listed = (await must(t.provider.listSnapshots())).find((snapshot) => snapshot.id === id);
      has('The listed snapshot', listed ?? {}, { kind: 'snapshot', label, source: source.sandbox.id });
      await must(t.provider.removeSnapshot({ id }));
      await copy.prints(read, filled);
      await fails('Removing it again', t.provider.removeSnapshot({ id }), 'NotFound');
      await fails('Creating from it', t.provider.create({ id: freshId(), snapshot: id }), 'NotFound');
    },
  },
  {
    id: 'snapshots.template',
    rule: 'A template with an identity is prepared once, however many creates race, and each gets files of its own.',
    checks: ['Provider.create'],
    when: { snapshots: true },
    async run(t) {
      const name = freshId();
      removeLater(t, name);
      let runs = 0;
      const prepare: Template['prepare'] = ({ sandbox }) => {
        runs += 1;
        return sandbox.exec({ command: fill });
      };
      const template = { name, identity: name, prepare };
      const [one, other] = await Promise.all([t.create({ template }), t.create({ template })]);
      await one.prints('echo more >> "$(cat baked)"; cat file', 'root\nmore\n');
      await other.prints(read, filled);
      equal('Preparations', runs, 1);
    },
  },
];
