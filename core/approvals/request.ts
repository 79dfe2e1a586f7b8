import { escapeControls, escapeText } from '../support/escape-controls.ts';
import type { ApprovalRequest } from '../support/generated/types.ts';
import type { Input } from './input.ts';

/** The facts of a request, exactly as the call gave them. */
export interface Question
  extends Pick<ApprovalRequest, 'sandboxId' | 'command' | 'cwd' | 'envNames' | 'escalate' | 'reason' | 'signal'> {
  readonly input: Input;
}

const shownBytes = 4096;

/** The margin keeps a line of the text from passing for one of the question's. */
const block = (text: string): string => `  | ${text.replace(/\n$/, '').replaceAll('\n', '\n  | ')}`;

function preview(bytes: Uint8Array): string {
  const text = (part: Uint8Array): string => escapeText(Buffer.from(part).toString());
  if (bytes.length <= shownBytes) return text(bytes);
  const half = shownBytes / 2;
  const gap = `[${bytes.length - shownBytes} bytes are not shown]`;
  return [text(bytes.subarray(0, half)), gap, text(bytes.subarray(-half))].join('\n');
}

export function requestFor({ input, ...question }: Question, canRemember: boolean): ApprovalRequest {
  const { bytes, open } = input;
  const command = escapeText(question.command);
  const cwd = escapeControls(question.cwd);
  const envNames = question.envNames.map(escapeControls);
  const stdin = preview(bytes);
  const unseen = open ? ' It can get further input, which is not shown, and which accepting also covers.' : '';
  const reason = escapeControls(question.reason) + unseen;
  const summary = [
    `Command:\n${block(command)}`,
    `Directory: ${cwd}`,
    envNames.length > 0 && `Variables: ${envNames.join(', ')}`,
    bytes.length > 0 && `Input (${bytes.length} ${bytes.length === 1 ? 'byte' : 'bytes'}):\n${block(stdin)}`,
    reason,
  ];
  return {
    ...question,
    summary: summary.filter(Boolean).join('\n'),
    command,
    cwd,
    envNames,
    stdin,
    stdinOpen: open,
    reason,
    exact: { command: question.command, cwd: question.cwd, envNames: question.envNames, stdin: bytes },
    decisions: canRemember ? ['accept', 'acceptForSession', 'decline', 'cancel'] : ['accept', 'decline', 'cancel'],
  };
}
