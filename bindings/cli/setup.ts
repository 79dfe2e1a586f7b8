import { escapeMessage, SandboxError, type SetupObserver } from '../../core/command-kit.ts';
import { programOutput, progress, tell } from './terminal.ts';

const stderr = programOutput(process.stderr);

export const setupOnStderr: Omit<SetupObserver, 'onBlocked'> = {
  onSetup: () => tell('Running the set-up.'),
  onSetupOutput: (chunk) => {
    progress();
    stderr.write(chunk);
  },
};

/** The same error, less the output that stderr has shown already. */
export function setupFailure({ code, message, cause, details }: SandboxError): SandboxError {
  const said = cause instanceof Error ? cause.message : message;
  const output = escapeMessage(`\n${String(details.output ?? '').slice(-2000)}`.trimEnd());
  const reason = said.endsWith(output) ? said.slice(0, said.length - output.length) : said;
  return new SandboxError(code, `Nothing was run or kept, since set-up failed: ${reason}`, { cause, details });
}
