import { Runner, type Tool } from '../../machine/shell/channel/runner.ts';
import type { Shell, ShellProcess } from '../../machine/shell/shell.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { fromReadable, writeChunk } from '../../support/streams/node.ts';
import type { Line } from './line.ts';
import type { RemoteChannel } from './remote.ts';

const outputLimit = 32 * 1024 * 1024;

export function asProcess({ stdio, stderr, exit }: RemoteChannel): ShellProcess {
  stdio.on('error', () => {});
  return {
    // The shell machine stops reading once it has its answer, which must not cut the script's input short.
    stdout: fromReadable(stdio, () => stdio.resume()),
    stderr: fromReadable(stderr, () => stderr.resume()),
    stdin: new WritableStream({ write: (chunk) => writeChunk(stdio, chunk), close: () => void stdio.end() }),
    exit,
    kill: () => stdio.destroy(),
  };
}

/** Runs one of the driver's own scripts. `$sandbay_locale` is `LC_ALL=…` as it was before the runner set it, or empty. */
const runScript = (line: Line, tool: Tool): Promise<string> =>
  line.use(async (remote) => {
    const start: Shell['start'] = async (script) =>
      asProcess(await remote.open(`sandbay_locale=\${LC_ALL+"LC_ALL=$LC_ALL"}\n${script}`));
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of new Runner({ stdin: true, start }, remote.closed).stream(tool)) {
      size += chunk.length;
      if (size > outputLimit)
        throw new SandboxError('LimitExceeded', `Cannot ${tool.action}: the answer is over 32 MiB.`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  }, tool.signal);

/** For a script that does no harm if it runs twice: a link that turns out to be dead is dialled once more. */
export const runRepeatable = (line: Line, tool: Tool): Promise<string> =>
  runScript(line, tool).catch((error) => {
    if (SandboxError.isInstance(error) && error.code === 'ConnectionLost') return runScript(line, tool);
    throw error;
  });
