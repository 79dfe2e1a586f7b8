import type { Content, WriteFileInput } from '../../../support/generated/types.ts';
import { checkStrategy, notAsExpected } from '../../../support/streams/claims.ts';
import { chunkReader } from '../../../support/streams/content.ts';
import { newToken } from '../channel/records.ts';
import type { Runner } from '../channel/runner.ts';
import { makeScratch, removeScratch, upload } from '../channel/transfer.ts';
import { flag } from '../quote.ts';
import whole from './scripts/write.sh.ts';
import commit from './scripts/write-commit.sh.ts';
import fill from './scripts/write-fill.sh.ts';
import locate from './scripts/write-locate.sh.ts';

const discard = '[ "$file" = "$target" ] || rm -f "$file"';

function counting(content: Content, count: (bytes: number) => void): ReadableStream<Uint8Array> {
  const source = chunkReader(content);
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const chunk = await source.read();
    if (chunk === undefined) return controller.close();
    count(chunk.length);
    controller.enqueue(chunk);
  };
  return new ReadableStream({ pull, cancel: source.cancel }, { highWaterMark: 0 });
}

export async function writeFile(runner: Runner, path: string, input: WriteFileInput): Promise<void> {
  const { content, strategy = 'replace', offset, mode = 0o666, parents = true, signal } = input;
  checkStrategy(input);
  const action = `write ${path}`;
  const args = [path, strategy, mode, flag(parents), offset ?? '', newToken(), input.expected ?? '', notAsExpected];
  const step = (script: string, size: number, from: { stdin?: Content; file?: string } = {}): Promise<string> =>
    runner.run({ action, script, args: [...args, size, from.file ?? ''], stdin: from.stdin, signal });

  if (!runner.shell.stdin) {
    const scratch = await makeScratch(runner);
    const file = `${scratch}/content`;
    await upload(runner, file, content, signal)
      .then((size) => step(whole, size, { file }))
      .finally(() => removeScratch(runner, scratch));
  } else if (typeof content === 'string' || content instanceof Uint8Array) {
    await step(whole, Buffer.byteLength(content), { stdin: content });
  } else {
    let size = 0;
    try {
      await step(fill, 0, { stdin: counting(content, (bytes) => (size += bytes)) });
      if (strategy === 'replace') await step(commit, size);
    } catch (error) {
      await runner.run({ action, script: locate + discard, args, lane: 'kill' }).catch(() => {});
      throw error;
    }
  }
}
