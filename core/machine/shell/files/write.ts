import type { Content, WriteFileInput } from '../../../support/generated/types.ts';
import { checkStrategy, notAsExpected } from '../../../support/streams/claims.ts';
import { chunkReader } from '../../../support/streams/content.ts';
import { newToken } from '../channel/records.ts';
import type { Runner } from '../channel/runner.ts';
import { makeScratch, removeScratch, upload } from '../channel/transfer.ts';
import { flag, prelude } from './prelude.ts';

// A device must not be swapped for a file.
const locate = `${prelude}path=$1 strategy=$2 mode=$3 parents=$4 offset=$5 expected=$7 size=$8
[ -z "$9" ] || exec <"$9"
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

// `streams/claims.ts` has the method.
const swap = `
sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }
lost() { refuse '${notAsExpected}'; }
key=$(printf %s "\${target##*/}" | sha256)
claims=\${target%/*}/.sandbay-$(printf %.16s "$key")-
mv "$file" "$claims$6.tmp"; file=$claims$6.tmp
for other in "$claims"*; do
  case $other in
  "$file") ;;
  *.hold.*[0-9])
    since=$(facts %Y %m "$other" 2>/dev/null) || continue
    [ $(($(date +%s) - since)) -gt "\${other##*.}" ] || lost
    rmdir "$other" 2>/dev/null || : ;;
  *) rm -f "$other" 2>/dev/null || ! present "$other" || refuse 'permission denied' ;;
  esac
done
state=missing
[ ! -e "$target" ] || state=$(sha256 <"$target")
[ "\${state%% *}" = "$expected" ] || lost
mv -f "$file" "$target" || { present "$file" || lost; exit 1; }`;

// Input also ends when the connection is lost, so only its size tells that it is whole.
const commit = `
[ "$file" != "$target" ] || exit 0
trap 'rm -f "$file"' EXIT
[ "$(size_of "$file")" = "$size" ] || refuse 'only a part of the content arrived'
if [ -z "$expected" ]; then mv -f "$file" "$target"; else ${swap}
fi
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
  checkStrategy(input);
  const action = `write ${path}`;
  const args = [path, strategy, mode, flag(parents), offset ?? '', newToken(), input.expected ?? ''];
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
