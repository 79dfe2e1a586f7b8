// Tries limits in a guest with a kernel of its own, so that this machine's cgroups are never touched.
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { execa, execaSync } from 'execa';

const everyWay = ['user-group', 'root-group', 'conformance', 'root-systemd', 'user-systemd'];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { cache: { type: 'string', default: join(tmpdir(), 'sandbay-guest') } },
});
const ways = positionals.length > 0 ? positionals : everyWay;
const unknown = ways.find((way) => !everyWay.includes(way));
if (unknown) throw new Error(`There is no trial "${unknown}". Choose among ${everyWay.join(', ')}.`);

const guest = join(import.meta.dirname, '../power-cut/guest.sh');
const scratch = mkdtempSync(join(tmpdir(), 'sandbay-limits-'));
const [disk, share] = [join(scratch, 'disk'), join(scratch, 'share')];
const folders = [share, join(import.meta.dirname, '../..'), dirname(dirname(realpathSync(process.execPath)))];

try {
  execaSync('bash', [guest, 'prepare', values.cache], { stdio: 'inherit' });
  execaSync('mkfs.ext4', ['-q', disk, '2G']);
  mkdirSync(share);
  const [entryPoints, outfile] = [[join(import.meta.dirname, 'trial.ts')], join(share, 'trial.mjs')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', target: 'node22' });
  copyFileSync(join(import.meta.dirname, 'start.sh'), join(share, 'start'));
  writeFileSync(join(share, 'ways'), `${ways.join('\n')}\n`);
  const { stdout } = await execa('bash', [guest, 'boot', values.cache, disk, ...folders], {
    stdout: ['pipe', 'inherit'],
    timeout: 60 * 60_000,
  });
  const failed = ways.filter((way) => !stdout.includes(`passed: ${way}`));
  console.log(failed.length > 0 ? `Failed: ${failed.join(', ')}` : 'All trials passed.');
  process.exitCode = failed.length > 0 ? 1 : 0;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
