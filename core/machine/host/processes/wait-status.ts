import { openSync, readSync } from 'node:fs';

// Node reports a death by a signal that it has no name for, such as a real-time one, as exit code 0. A shell
// between the host and each command would tell them apart, but makes a command half as slow again. So this reads
// what `waitpid` gave from libuv's own handle. The offsets, in words, are those of `uv.h`, which 1.x never changes.
const loopHandles = 2;
const handleLink = 4;
const handleType = 2;
const processPid = 13;
const processStatus = 16;
const processType = 10;

const wordBytes = ['arm', 'ia32'].includes(process.arch) ? 4 : 8;
const words = wordBytes === 4 ? new Uint32Array(processStatus + 1) : new BigUint64Array(processStatus + 1);
const integers = new Int32Array(words.buffer);
const integerAt = (word: number): number | undefined => integers[(word * wordBytes) / 4];

let own: { readonly loop: bigint; readonly memory: number } | undefined;

function findLoop(): bigint {
  // Otherwise a report looks up the name of each socket's address.
  Object.assign(process.report, { excludeNetwork: true });
  const handles: { type: string; address: string }[] = Reflect.get(process.report.getReport(), 'libuv');
  return BigInt(handles.find(({ type }) => type === 'loop')?.address ?? 0);
}

/** Walks the loop's handles, newest first. */
function findStatus(memory: number, loop: bigint, pid: number): number | undefined {
  const head = loop + BigInt(loopHandles * wordBytes);
  for (let link = head; ; ) {
    readSync(memory, words, 0, words.byteLength, link - BigInt(handleLink * wordBytes));
    if (link !== head && integerAt(handleType) === processType && integerAt(processPid) === pid) {
      return integerAt(processStatus);
    }
    link = BigInt(words[handleLink + 1] ?? 0);
    if (link === head) return undefined;
  }
}

/** The number of the signal that ended a child, or 0. It can be had only during the child's `exit` event. */
export function fatalSignal(pid: number): number {
  if (process.platform !== 'linux' || !process.versions.uv.startsWith('1.')) return 0;
  try {
    own ??= { loop: findLoop(), memory: openSync('/proc/self/mem', 'r') };
    return (findStatus(own.memory, own.loop, pid) ?? 0) & 0x7f;
  } catch {
    return 0;
  }
}
