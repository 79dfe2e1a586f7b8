import { messageOf } from '../support/errors/convert.ts';
import { attempt, type Fallible, unlessAborted } from '../support/errors/result.ts';
import { checkAborted, SandboxError } from '../support/errors/sandbox-error.ts';
import { escapeControls } from '../support/escape-controls.ts';
import type { Approvals } from '../support/generated/types.ts';
import { type Question, requestFor } from './request.ts';

const notRun = 'The command was not run.';

export const declined = (decision: string, message: string, cause?: unknown): SandboxError =>
  new SandboxError('Declined', `${notRun} ${escapeControls(message)}`, { details: { decision }, cause });

/** The same refusal, for the input of a command that is running already. */
export const notSent = (error: SandboxError): SandboxError =>
  error.code === 'Declined'
    ? new SandboxError('Declined', error.message.replace(notRun, 'The input was not sent.'), error)
    : error;

/** Puts one handle's questions to the resolver, and remembers what it accepted for the session. */
export class Questions {
  readonly #resolver: Approvals['resolver'];
  readonly #remembered = new Set<string>();
  readonly #open = new Map<string, PromiseLike<unknown>>();

  constructor(resolver: Approvals['resolver']) {
    this.#resolver = resolver;
  }

  /**
   * Questions with the same `key` take turns, since the first answer may settle the rest. An answer for the session
   * covers each of the `subjects`, and with none it counts for this once.
   */
  ask(key: string, question: Question, subjects: readonly string[] = [key]): Fallible<'accepted' | 'remembered'> {
    const earlier = this.#open.get(key);
    const answer = unlessAborted(
      attempt(async () => {
        await earlier;
        checkAborted(question.signal);
        const settled = subjects.length > 0 && subjects.every((subject) => this.#remembered.has(subject));
        if (settled) return 'remembered' as const;
        await this.#resolve(subjects, question);
        return 'accepted' as const;
      }),
      question.signal,
    );
    const turn = Promise.all([earlier, answer]).then(() => {
      if (this.#open.get(key) === turn) this.#open.delete(key);
    });
    this.#open.set(key, turn);
    return answer;
  }

  async #resolve(subjects: readonly string[], question: Question): Promise<void> {
    const { reason, signal } = question;
    const resolver = this.#resolver;
    if (resolver === undefined)
      throw declined('none', `${reason} Set \`approvals.resolver\` on the provider to decide.`);
    let decision: unknown;
    try {
      decision = await resolver(requestFor(question, subjects.length > 0));
    } catch (cause) {
      throw declined('none', `The approval resolver failed: ${messageOf(cause)}`, cause);
    }
    // An answer to a question that was withdrawn is not remembered.
    checkAborted(signal);
    if (decision === 'decline') throw declined(decision, `Approval was declined. ${reason}`);
    if (decision === 'cancel') throw declined(decision, `The request for approval was cancelled. ${reason}`);
    if (decision === 'acceptForSession') for (const subject of subjects) this.#remembered.add(subject);
    else if (decision !== 'accept') {
      throw declined('none', 'The approval resolver must answer "accept", "acceptForSession", "decline" or "cancel".');
    }
  }
}
