import keeper from './keeper.sh.ts';

/** A new pod takes seconds, so without `idleStopMs` one that holds nothing waits this long for its next caller. */
const lingerMs = 300_000;

/** The script moves out of the command line, where a command's `pkill -f` would match its words. */
const start = 'export KEEPER="$1" DIRECTORY="$2" IDLE="$3"; exec /bin/sh -c \'eval "$KEEPER"\'';

interface Keeping {
  readonly directory: string;
  readonly idleStopMs: number | undefined;
  /** Its files would go with it, so it never ends by itself. */
  readonly ephemeral: boolean;
}

export function keeperCommand({ directory, idleStopMs = lingerMs, ephemeral }: Keeping): string[] {
  return ['/bin/sh', '-c', start, 'keeper', keeper, directory, ephemeral ? '' : String(Math.ceil(idleStopMs / 1000))];
}
