import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type {
  DirectoryEntry,
  FileStat,
  FileType,
  ListDirectoryInput,
  StatInput,
} from '../../../support/generated/types.ts';
import type { Runner } from '../channel/runner.ts';
import { flag } from '../quote.ts';
import listing from './scripts/list.sh.ts';
import prelude from './scripts/prelude.sh.ts';

/** By the top four bits of a mode. */
const types: Readonly<Record<number, FileType>> = {
  1: 'fifo',
  2: 'characterDevice',
  4: 'directory',
  6: 'blockDevice',
  8: 'file',
  10: 'symlink',
  12: 'socket',
};

/** BSD gives the number, and Linux its halves. */
function deviceNumber(text: string): string {
  if (!text.includes(':')) return text;
  const [major = 0n, minor = 0n] = text.split(':').map((half) => BigInt(`0x${half}`));
  return String(((major & ~0xfffn) << 32n) | ((major & 0xfffn) << 8n) | ((minor & ~0xffn) << 12n) | (minor & 0xffn));
}

export async function stat(runner: Runner, path: string, input: StatInput): Promise<FileStat> {
  const script = `${prelude}facts '%f %d %i %t:%T %s %u %g %h %o %b %X %Y %x %y' '%Xp %d %i %r %z %u %g %l %k %b %a %m %Fa %Fm' "$1" $2`;
  const args = [path, input.follow === false ? '' : '-L'];
  const line = await runner.run({ action: `stat ${path}`, script, args, signal: input.signal });
  const [hex = '', device = '', inode = '', special = '', ...rest] = line.split(' ');
  const [size = 0, uid = 0, gid = 0, links = 0, blockSize = 0, blocks = 0, atime = 0, mtime = 0] = rest.map(Number);
  const [accessed = 0, modified = 0] = Array.from(line.matchAll(/\.(\d{6})/g), ([, micros]) => Number(micros) / 1000);
  const mode = Number.parseInt(hex, 16);
  const type = types[mode >> 12];
  if (type === undefined) throw new SandboxError('Failed', `Cannot stat ${path}: \`stat\` printed "${line.trim()}".`);
  const times = { atimeMs: atime * 1000 + accessed, mtimeMs: mtime * 1000 + modified };
  const identity = { device, inode, specialDevice: deviceNumber(special) };
  return { type, size, mode, uid, gid, ...times, ...identity, links, blockSize, blocks };
}

export async function list(runner: Runner, path: string, input: ListDirectoryInput): Promise<DirectoryEntry[]> {
  const args = [path, flag(input.recursive), flag(input.follow)];
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of runner.stream({ action: `list ${path}`, script: listing, args, signal: input.signal })) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes <= limits.frameBytes) continue;
    const message = `Cannot list ${path}: the answer is over ${limits.frameBytes} bytes. List a part of it.`;
    throw new SandboxError('LimitExceeded', message);
  }
  const found = String(Buffer.concat(chunks)).matchAll(/(\d+) (.*?)\/\//gs);
  const entries = Array.from(found, ([, type, name = '']) => ({ name, type: types[Number(type)] ?? 'file' }));
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}
