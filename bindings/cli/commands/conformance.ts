import { toJUnit } from '../../../conformance/reports/junit.ts';
import { toMarkdown } from '../../../conformance/reports/markdown.ts';
import { labels, toText } from '../../../conformance/reports/text.ts';
import type { ConformanceReport } from '../../../conformance/runner/types.ts';
import { readTimeout, unwrap } from '../../../core/command-kit.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { usageError } from '../flags.ts';
import { catchInterrupts, print, tell } from '../terminal.ts';

type Format = (report: ConformanceReport) => string;

const formats = new Map<string, Format>([
  ['text', toText],
  ['json', (report) => `${JSON.stringify(report)}\n`],
  ['junit', toJUnit],
  ['markdown', ({ provider, results }) => toMarkdown([{ title: String(provider), results }])],
]);

function formatFrom(args: Arguments): Format {
  const name = args.value('format')?.toLowerCase() ?? (args.has('json') ? 'json' : 'text');
  if (args.has('json') && name !== 'json') throw usageError(`--json and --format ${name} differ. Drop one.`);
  const format = formats.get(name);
  if (format) return format;
  throw usageError(`--format must be one of ${[...formats.keys()].join(', ')}, but got "${name}".`);
}

const reasonsFrom = (args: Arguments, flag: 'skip' | 'known-failure'): Record<string, string> =>
  Object.fromEntries(
    args.all(flag).map((text) => {
      const [, id, reason] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
      if (id && reason) return [id, reason];
      throw usageError(`--${flag} needs a case and a reason, but got "${text}". Write --${flag} "exec.bash=No bash".`);
    }),
  );

function concurrencyFrom(args: Arguments): number | undefined {
  const text = args.value('concurrency');
  if (text === undefined) return undefined;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw usageError(`--concurrency must be a whole number above 0, but got "${text}".`);
}

/** What a provider logs must not end up in the report. */
async function withStdoutOnStderr<T>(work: () => Promise<T>): Promise<T> {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return work().finally(() => {
    process.stdout.write = write;
  });
}

export const conformance: Command = {
  name: 'conformance',
  usage: '<module> [flags]',
  summary: 'Check the provider that a module exports. Exits 0 if it conforms, 1 if not, and 2 for bad usage.',
  flags: ['filter', 'skip', 'known-failure', 'timeout', 'concurrency', 'format'],
  operands: { least: 0, most: 1 },
  placeless: true,
  usageExitCode: 2,

  async run(args) {
    const [path] = args.operands;
    if (!path) throw usageError('Name a module whose default export is a provider: sandbay conformance provider.js');
    const format = formatFrom(args);
    const options = {
      filter: args.has('filter') ? args.all('filter').flatMap((names) => names.split(',')) : undefined,
      skip: reasonsFrom(args, 'skip'),
      knownFailures: reasonsFrom(args, 'known-failure'),
      timeoutMs: args
        .all('timeout')
        .map((text) => readTimeout({ text, label: '--timeout' }))
        .at(-1),
      concurrency: concurrencyFrom(args),
    };
    const { checkModule } = await import('../../../conformance/runner/module.ts');
    const interrupts = catchInterrupts();
    const { signal } = interrupts;
    signal.addEventListener('abort', () => tell('Cleaning up. Interrupt again to leave at once.'));
    const report = await withStdoutOnStderr(() =>
      checkModule(path, {
        ...options,
        signal,
        onResult: ({ id, status, durationMs }) => {
          if (status !== 'skipped') process.stderr.write(`${labels[status].padEnd(13)} ${id} (${durationMs} ms)\n`);
        },
      }),
    );
    await unwrap(print(format(report)));
    return interrupts.exitCode ?? (report.conforms ? 0 : 1);
  },
};
