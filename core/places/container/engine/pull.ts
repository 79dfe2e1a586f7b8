import { stripVTControlCharacters } from 'node:util';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { escapeControls } from '../../../support/escape-controls.ts';
import type { ContainerOptions, EngineAddress } from '../../../support/generated/types.ts';
import { attemptOn } from './command.ts';

const offline = /dial tcp|no such host|timeout|connection refused|unreachable|TLS handshake/i;

/** Progress and retries come before it. */
const verdict = /^Error\b/m;

export async function pull(
  engine: EngineAddress,
  image: string,
  { onPull }: Pick<ContainerOptions, 'onPull'>,
  signal: AbortSignal | undefined,
): Promise<void> {
  let begun = '';
  const onOutput = (text: string): void => {
    const lines = (begun + text).split(/[\r\n]/);
    begun = lines.pop()?.slice(-2000) ?? '';
    for (const line of lines.map((raw) => stripVTControlCharacters(raw).trim()))
      if (line && !verdict.test(line)) onPull?.({ image, progress: escapeControls(line) });
  };
  const { succeeded, complaint: all } = await attemptOn(engine, ['pull', image], { signal, onOutput });
  if (succeeded) return;
  const complaint = all.slice(Math.max(0, all.search(verdict)));
  const [code, remedy] = offline.test(complaint)
    ? (['Unavailable', 'Check its name, and that the engine can reach its registry'] as const)
    : ([
        'NotFound',
        `Check its name, with the registry’s in front, and run \`${engine.name} login\` if it is private`,
      ] as const);
  const message = `\`${engine.name}\` does not have the image ${image}, and cannot pull it: ${complaint}\n${remedy}.`;
  throw new SandboxError(code, message, { details: { field: 'image' } });
}
