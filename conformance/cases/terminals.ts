import type { StartTerminalInput, TerminalOutput } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, eventually, fails, has, holds, must } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { type Inside, sleeper } from '../support/inside.ts';
import { allText } from '../support/streams.ts';

const when = { terminals: true };
const toTheEnd = { yieldTimeMs: 20_000 };

const start = (t: Inside, input: StartTerminalInput): Promise<TerminalOutput> =>
  must(t.sandbox.startTerminal({ cwd: t.directory, yieldTimeMs: 0, ...input }));

const shows = (t: Inside, id: string, text: string): Promise<void> =>
  eventually(async () => {
    const { output } = await must(t.sandbox.snapshotTerminal({ id }));
    holds('The terminal', output.includes(text), JSON.stringify(text), output);
  });

export const terminals: readonly Case[] = [
  {
    id: 'terminals.run',
    rule: 'A command gets a terminal of the size asked for, its words and variables as given, and its own exit code.',
    checks: ['Sandbox.startTerminal'],
    sees: ['NotFound'],
    when,
    async run(t) {
      const text = `a b'"$(touch ran)\`touch ran\`é`;
      const script = 'test -t 0 && test -t 2 && stty size; printf "%s|" "$@" "$V" "$SHELL"; exit 7';
      const input = { argv: ['sh', '-c', script, 'sh', text, ''], env: { V: text, SHELL: '/no/shell' } };
      const result = await start(t, { ...input, columns: 101, rows: 33, ...toTheEnd });
      has('The result', result, { output: `33 101\r\n${text}||${text}|/no/shell|`, running: false, exitCode: 7 });
      await t.prints('ls', '');
      has('A killed one', await start(t, { command: 'kill -KILL $$', ...toTheEnd }), { exitCode: 137 });
      await fails('A missing program', t.sandbox.startTerminal({ argv: [freshId()] }), 'NotFound');
      await fails('A missing directory', t.sandbox.startTerminal({ command: 'true', cwd: t.path('no') }), 'NotFound');
    },
  },
  {
    id: 'terminals.interact',
    rule: 'What is typed arrives, a resize is signalled, and Ctrl-C interrupts.',
    checks: ['Sandbox.writeTerminal', 'Sandbox.resizeTerminal', 'Sandbox.snapshotTerminal', 'Sandbox.readTerminal'],
    uses: ['Sandbox.startTerminal'],
    sees: ['Closed', 'NotFound'],
    when,
    async run(t) {
      // Columns and rows can be signalled apart, and bash drops a signal that comes while its trap runs.
      const loop = 'while sleep 0.05; do [ -z "$resized" ] || stty size; done';
      const command = `read -r line; trap resized=yes WINCH; echo "got $line"; ${loop}`;
      const { id } = await start(t, { command });
      await must(t.sandbox.writeTerminal({ id, content: 'it\n', yieldTimeMs: 0 }));
      await shows(t, id, 'it\r\ngot it\r\n');
      await must(t.sandbox.resizeTerminal({ id, columns: 50, rows: 10 }));
      await shows(t, id, '10 50\r\n');
      // It would start forty programs a second for as long as the sandbox lives.
      await must(t.sandbox.writeTerminal({ id, content: '\x03', yieldTimeMs: 0 }));
      const other = await start(t, { argv: ['sleep', '60'] });
      const interrupted = await must(t.sandbox.writeTerminal({ id: other.id, content: '\x03', ...toTheEnd }));
      has('After Ctrl-C', interrupted, { running: false, exitCode: 130 });
      has('Another read', await must(t.sandbox.readTerminal({ id: other.id })), { output: '', exitCode: 130 });
      await fails('A late write', t.sandbox.writeTerminal({ id: other.id, content: 'x' }), 'Closed');
      await fails('An unknown id', t.sandbox.readTerminal({ id: freshId() }), 'NotFound');
    },
  },
  {
    id: 'terminals.output',
    rule: 'Past maxOutputTokens the head and the tail are kept, and the stream has every byte.',
    checks: ['Sandbox.startTerminal', 'Sandbox.streamTerminal'],
    when,
    async run(t) {
      const result = await start(t, { command: 'printf "head%050000dtail" 0', maxOutputTokens: 2, ...toTheEnd });
      has('The result', result, { output: 'head\n[... 50000 bytes left out ...]\ntail', truncated: true });
      const streamed = await allText(await must(t.sandbox.streamTerminal({ id: result.id })));
      equal('The stream', streamed, `head${'0'.repeat(50_000)}tail`);
    },
  },
  {
    id: 'terminals.queries',
    rule: 'A program’s query gets one answer: the sandbox’s, or with `answerQueries: false` that of the stream’s reader.',
    checks: ['Sandbox.startTerminal', 'Sandbox.streamTerminal', 'Sandbox.writeTerminal', 'Sandbox.snapshotTerminal'],
    when,
    async run(t) {
      const command = String.raw`stty -icanon -echo; printf 'a\nbc\033[6n'; dd bs=1 count=6 2>/dev/null | tr '\033' E`;
      const streamed = async (id: string): Promise<string> => allText(await must(t.sandbox.streamTerminal({ id })));
      const answered = await start(t, { command, ...toTheEnd });
      has('The result', answered, { exitCode: 0 });
      equal('The stream', await streamed(answered.id), 'a\r\nbcE[2;3R');

      const { id } = await start(t, { command, answerQueries: false });
      await shows(t, id, '\x1b[6n');
      await must(t.sandbox.writeTerminal({ id, content: '\x1b[7;7R', ...toTheEnd }));
      equal('The stream for a real terminal', await streamed(id), 'a\r\nbc\x1b[6nE[7;7R');
    },
  },
  {
    id: 'terminals.terminate',
    rule: 'Terminating, or a timeout, ends all that a terminal started.',
    checks: ['Sandbox.terminateTerminal', 'Sandbox.listTerminals'],
    uses: ['Sandbox.startTerminal'],
    when,
    async run(t) {
      const command = `set -m; ${sleeper('pid')} & exec sleep 60`;
      const { id } = await start(t, { command });
      const job = await t.track('pid');
      const listed = (await must(t.sandbox.listTerminals())).find((one) => one.id === id);
      has('Its entry', listed, { command, running: true, columns: 80, rows: 24 });
      has('The result', await must(t.sandbox.terminateTerminal({ id })), { running: false, exitCode: 129 });
      await t.gone(job);
      const late = await start(t, { command: 'sleep 60', timeoutMs: 50, ...toTheEnd });
      has('A timeout', late, { exitCode: 124, timedOut: true });
    },
  },
  {
    id: 'terminals.lifetime',
    rule: 'A terminal ends when its handle is closed, and when its sandbox is stopped.',
    checks: ['Sandbox.close', 'Sandbox.stop'],
    uses: ['Sandbox.startTerminal', 'Provider.resume'],
    when,
    async run(t) {
      const first = await t.create();
      const second = await t.resume(first);
      await start(second, { command: sleeper('closed') });
      await start(first, { command: sleeper('stopped') });
      const [closed, stopped] = [await first.track('closed'), await first.track('stopped')];
      await must(second.sandbox.close());
      await eventually(() => first.gone(closed));
      await first.alive(stopped);
      await must(first.sandbox.stop());
      await (await t.resume(first)).gone(stopped);
    },
  },
  {
    id: 'terminals.detached',
    rule: 'A detached terminal outlives its handle, answers queries once, is drawn for another handle, and keeps its log.',
    checks: ['Sandbox.attachTerminal', 'Sandbox.startTerminal'],
    uses: [
      'Sandbox.writeTerminal',
      'Sandbox.snapshotTerminal',
      'Sandbox.attach',
      'Sandbox.close',
      'SandboxProcess.wait',
      'Sandbox.stop',
      'Provider.resume',
    ],
    sees: ['NotFound'],
    when: { ...when, detach: true },
    async run(t) {
      const first = await t.create();
      const starter = await t.resume(first);
      const ask = String.raw`printf '\033[H\033[6n'; dd bs=1 count=6 2>/dev/null | tr '\033' E`;
      const command = `stty -icanon -echo; printf erased; ${ask}; printf 'drawn'; read -r line; stty size; ${ask}; exit 7`;
      const { id } = await start(starter, { command, detached: true });
      await must(starter.sandbox.close());
      await shows(first, id, 'E[1;1Rdrawn');
      const screen = (await must(first.sandbox.attachTerminal({ id, columns: 50, rows: 10 }))).getReader();
      const drawn = Buffer.from((await screen.read()).value ?? []).toString();
      holds('The screen', drawn.includes('E[1;1Rdrawn') && !drawn.includes('erased'), 'what stands on it', drawn);
      await must(first.sandbox.writeTerminal({ id, content: '\n', yieldTimeMs: 0 }));
      let rest = '';
      for (let read = await screen.read(); !read.done; read = await screen.read()) rest += Buffer.from(read.value);
      equal('What follows', rest, '10 50\r\n\x1b[HE[1;1R');
      await fails('An unknown id', first.sandbox.attachTerminal({ id: freshId(), columns: 9, rows: 9 }), 'NotFound');

      await must(first.sandbox.stop());
      const logged = await must((await t.resume(first)).sandbox.attach({ id }));
      const log = await allText(logged.stdout);
      holds('The log', log.startsWith('erased') && log.endsWith(rest.slice(-6)), 'all output', log);
      has('Its exit', await must(logged.wait()), { exitCode: 7 });
    },
  },
];
