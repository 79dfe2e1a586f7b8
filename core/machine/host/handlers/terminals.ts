import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Handlers } from '../generated/dispatch.ts';
import type { Session } from '../program/session.ts';
import { AnsweringTerminal } from '../terminals/answering.ts';
import { DetachedTerminal } from '../terminals/detached.ts';
import { streamWithoutQueries } from '../terminals/queries.ts';
import { loadScreen } from '../terminals/screen/load.ts';
import { underScript } from '../terminals/script.ts';
import { Terminal } from '../terminals/terminal.ts';
import { launchOf, type Shared } from './processes.ts';

export function terminalHandlers(host: Shared, session: Session) {
  const terminals = new Map<string, Terminal>();
  const finished: string[] = [];

  function get(id: string): Terminal {
    const terminal = terminals.get(id) ?? host.terminals.detached.get(id);
    if (terminal !== undefined) return terminal;
    throw new SandboxError(
      'NotFound',
      `This handle has no terminal "${id}". \`listTerminals\` shows those that it has.`,
    );
  }

  function keep(terminal: Terminal): void {
    if (terminal instanceof DetachedTerminal) {
      host.jobs.add(terminal.job);
      host.terminals.share(terminal);
      return;
    }
    terminals.set(terminal.id, terminal);
    const forget = session.onEnd(() => terminal.abandon());
    void terminal.ended.then(() => {
      forget();
      finished.push(terminal.id);
      for (const id of finished.splice(0, finished.length - limits.finishedTerminals)) terminals.delete(id);
    });
  }

  return {
    openTerminal: async (input) => {
      const { columns = 80, rows = 24 } = input;
      if (input.detached && input.answerQueries === false) {
        const message = '`answerQueries` cannot be false with `detached`, since nobody may be there to answer.';
        throw new SandboxError('InvalidInput', message, { details: { field: 'answerQueries' } });
      }
      // The caller's own TERM describes another terminal.
      const request = launchOf(host, session, { ...input, env: { TERM: 'xterm-256color', ...input.env } }, 'terminal');
      const command = (input.command ?? request.argv.join(' ')).slice(0, 4096);
      const start = async (): Promise<Terminal> => {
        const Screen = input.detached && (await loadScreen());
        const script = await host.commands.start(underScript(request, { columns, rows }), undefined);
        const description = { command, cwd: request.cwd, columns, rows };
        if (input.answerQueries === false) return new Terminal(script, description, input.timeoutMs);
        if (!Screen) return new AnsweringTerminal(script, description, input.timeoutMs, input.colours);
        const detached = new DetachedTerminal(script, description, input.timeoutMs, Screen);
        detached.setColours(input.colours);
        if (input.greeting) detached.greet(input.greeting);
        return detached;
      };
      const terminal = await (input.detached && input.alone
        ? host.terminals.addAlone(start)
        : host.terminals.add(start));
      try {
        await terminal.ready;
        keep(terminal);
        return await terminal.read(input);
      } catch (error) {
        await terminal.terminate();
        throw error;
      }
    },

    writeTerminal: async (input) => {
      const terminal = get(input.id);
      await terminal.write(input.content, input.signal);
      return terminal.read(input);
    },

    readTerminal: async (input) => get(input.id).read(input),

    streamTerminal: async ({ id }) => {
      const { answers, bytes } = get(id);
      const { stream } = bytes.readFrom(0);
      return answers ? streamWithoutQueries(stream) : stream;
    },

    attachTerminal: async ({ id, columns, rows, colours }) => {
      const terminal = get(id);
      if (!(terminal instanceof DetachedTerminal)) {
        throw new SandboxError('InvalidInput', `Terminal "${id}" keeps no screen. Start it with \`detached\`.`);
      }
      terminal.setColours(colours);
      return terminal.attach({ columns, rows });
    },

    resizeTerminal: async ({ id, columns, rows }) => get(id).resize({ columns, rows }),

    snapshotTerminal: async ({ id }) => {
      const { summary, transcript, bytes } = get(id);
      return { ...summary, output: transcript.latest(), outputBytes: bytes.length };
    },

    listTerminals: async () =>
      [...terminals.values(), ...host.terminals.detached.values()].map((terminal) => terminal.summary),

    terminateTerminal: async (input) => {
      const terminal = get(input.id);
      await terminal.terminate();
      return terminal.read(input);
    },
  } satisfies Partial<Handlers>;
}
