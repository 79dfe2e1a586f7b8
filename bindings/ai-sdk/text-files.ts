import { err, ok, type Result } from 'neverthrow';
import { type Fallible, invalidInput, type Sandbox, type SandboxError } from '../../core/kit.ts';

interface TextFile {
  readonly path: string;
  readonly encoding?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** 1-based and inclusive. */
  readonly startLine?: number | undefined;
  readonly endLine?: number | undefined;
}

function knownEncoding(operation: string, encoding = 'utf-8'): Result<BufferEncoding, SandboxError> {
  if (Buffer.isEncoding(encoding)) return ok(encoding);
  const expected = 'an encoding that Node has, such as "utf-8", "utf-16le" or "latin1"';
  return err(invalidInput(operation, { path: ['encoding'], expected, actual: encoding }));
}

/** A range that stops short of the end leaves out its last line's ending. */
function linesOf(text: string, { startLine = 1, endLine }: Omit<TextFile, 'path'>): string {
  if (startLine <= 1 && endLine === undefined) return text;
  const lines = text.split('\n');
  const range = lines.slice(Math.max(startLine, 1) - 1, endLine).join('\n');
  return endLine !== undefined && endLine < lines.length ? range.replace(/\r$/, '') : range;
}

export const readText = (sandbox: Sandbox, { path, signal, ...options }: TextFile): Fallible<string> =>
  knownEncoding('readFile', options.encoding).asyncAndThen((encoding) =>
    sandbox.readFile({ path, signal }).map((bytes) => linesOf(Buffer.from(bytes).toString(encoding), options)),
  );

export const writeText = (
  sandbox: Sandbox,
  { path, signal, ...options }: TextFile & { content: string },
): Fallible<void> =>
  knownEncoding('writeFile', options.encoding).asyncAndThen((encoding) =>
    sandbox.writeFile({ path, signal, content: Buffer.from(options.content, encoding) }),
  );
