import { chmodSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, describe, expect, test } from 'vitest';
import { confined } from '../../../conformance/fixtures/capabilities.ts';
import { describeConformance } from '../../../conformance/index.ts';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { native } from '../../index.ts';
import { copyForAnyUser } from '../confine/fixtures/stranger.ts';
import { removeTree } from '../store/remove-tree.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-layered-'));
afterAll(() => removeTree(directory), 120_000);

const filter = thorough ? undefined : ['snapshots', 'files.rename', 'files.list'];
if (process.platform === 'linux')
  await describeConformance({
    provider: native({ directory: join(directory, 'a store, with:signs'), storage: 'layered' }),
    capabilities: confined,
    filter,
  });

describe.runIf(process.platform === 'linux')('in a layered copy', () => {
  const users = process.getuid?.() === 0 ? [0, 65_534] : [process.getuid?.()];

  test.for(users)(
    'npm, pip and cargo work for user %i',
    { tags: 'thorough', timeout: 600_000 },
    async (uid, { skip }) => {
      const rust = await execa('rustc', ['--print', 'sysroot'], { reject: false });
      skip(rust.exitCode !== 0, 'rustc is not on PATH.');
      const venv = await execa('/usr/bin/python3', ['-c', 'import ensurepip'], { reject: false });
      skip(venv.exitCode !== 0, 'The system’s Python cannot make a virtual environment.');
      chmodSync(directory, 0o777);
      const tools = join(directory, `tools-${uid}`);
      const { node, program, PATH } = await copyForAnyUser(join(import.meta.dirname, 'fixtures/installs.ts'), tools);
      const npm = await execa('sh', ['-c', 'dirname "$(dirname "$(realpath "$(command -v npm)")")"']);
      const lend = 'cp -al "$1" "$2" 2>/dev/null || cp -aT "$1" "$2"';
      for (const [from, name] of [
        [npm.stdout, 'npm'],
        [join(rust.stdout, 'lib'), 'rust/lib'],
        [join(rust.stdout, 'bin'), 'rust/bin'],
      ])
        await execa('sh', ['-c', `mkdir -p "\${2%/*}"; ${lend}`, 'sh', from, join(tools, name)]);
      const { stdout } = await execa(node, [program, join(directory, `store-${uid}`), tools], {
        ...(uid !== process.getuid?.() && { uid, gid: uid }),
        cwd: directory,
        env: { PATH },
        extendEnv: false,
      });
      const [first, second] = ['1\n1\n1\n', '2\n2\n2\n'];
      expect(JSON.parse(stdout)).toEqual({
        owned: [],
        copy: second,
        next: second,
        source: first,
        escalated: `${uid}\n2\n`,
      });
    },
  );
});
