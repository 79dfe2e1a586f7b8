import { SandboxError } from '../../errors/sandbox-error.ts';
import type { Content, WriteFileInput } from '../../generated/types.ts';
import { chunkReader } from '../../streams/content.ts';
import { newToken } from '../channel/records.ts';
import type { Runner } from '../channel/runner.ts';
import { makeScratch, removeScratch, upload } from '../channel/transfer.ts';
import { flag, prelude } from './prelude.ts';

// A device must not be swapped for a file.
const locate = `${prelude}path=$1 strategy=$2 mode=$3 parents=$4 offset=$5 size=$7
[ -z "$8" ] || exec <"$8"
if [ "$strategy" = create ] && present "$path"; then refuse 'file exists'; fi
follow "$path"; file=$target
if [ "$strategy" = replace ] && { [ -f "$path" ] || [ ! -e "$path" ]; }; then file=\${target%/*}/.sandbay-$6.tmp; fi
`;

const fill = `
case $path in */) refuse 'it is a directory' ;; esac
[ ! -d "$path" ] || refuse 'it is a directory'
[ ! -p "$path" ] || refuse 'invalid argument, as it is a pipe'
[ ! -e "$path" ] || [ -w "$path" ] || refuse 'permission denied'
above=\${target%/*}
if [ ! -d "$above/" ]; then
  nearest=$above; while ! present "$nearest/." && ! present "$nearest"; do nearest=\${nearest%/*}; done
  need "$nearest/."
  if [ -n "$parents" ]; then mkdir -p "$above"; else need "$above"; fi
fi
if [ "$file" != "$target" ]; then trap 'rm -f "$file"' EXIT; trap 'exit 1' HUP PIPE TERM; fi
new=
if [ "$strategy" = create ] || [ ! -e "$file" ]; then
  new=1; (umask 077; if [ "$strategy" = create ]; then set -C; : >"$file"; else : >>"$file"; fi)
fi
if [ "$strategy" = append ]; then cat >>"$file"
elif [ -n "$offset" ]; then { dd bs=1 seek="$offset" conv=notrunc </dev/null 2>/dev/null; cat; } 1<>"$file"
else cat >"$file"
fi
if [ "$file" != "$target" ] && [ -e "$target" ]; then
  old=$(facts '%u:%g %a' '%u:%g %Mp%Lp' "$target")
  chown "\${old% *}" "$file" 2>/dev/null || :
  chmod "\${old#* }" "$file"
elif [ -n "$new" ]; then set_new_mode "$mode" "$file"
fi
trap - EXIT
`;

// Input also ends when the connection is lost, so only its size tells that it is whole.
const commit = `
[ "$file" != "$target" ] || exit 0
trap 'rm -f "$file"' EXIT
[ "$(size_of "$file")" = "$size" ] || refuse 'only a part of the content arrived'
mv -f "$file" "$target"
trap - EXIT`;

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
  if (offset !== undefined && strategy !== 'inPlace') {
    throw new SandboxError('InvalidInput', `With \`offset\`, \`strategy\` must be "inPlace", but got "${strategy}".`);
  }
  const action = `write ${path}`;
  const args = [path, strategy, mode, flag(parents), offset ?? '', newToken()];
  const step = (script: string, size: number, from: { stdin?: Content; file?: string } = {}): Promise<string> =>
    runner.run({ action, script: locate + script, args: [...args, size, from.file ?? ''], stdin: from.stdin, signal });

  if (!runner.shell.stdin) {
    const scratch = await makeScratch(runner);
    const file = `${scratch}/content`;
    await upload(runner, file, content, signal)
      .then((size) => step(fill + commit, size, { file }))
      .finally(() => removeScratch(runner, scratch));
  } else if (typeof content === 'string' || content instanceof Uint8Array) {
    await step(fill + commit, Buffer.byteLength(content), { stdin: content });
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
