import { SandboxError } from '../../../support/errors/sandbox-error.ts';

type Answer<Question> =
  string | ((question: Question) => string | undefined | PromiseLike<string | undefined>) | undefined;

/** What one attempt to log in works with. */
export interface Login {
  /** Answers that worked, so that a reconnection does not ask again. */
  readonly remembered: Map<string, string>;
  /** What went wrong, for the message if nothing works. Never a secret. */
  readonly notes: string[];
  /** Stops the clock while a person may be answering. */
  patiently<T>(work: () => Promise<T>): Promise<T>;
}

export const ask = <Question>(
  login: Login,
  option: string,
  answer: Answer<Question>,
  question: Question,
): Promise<string | undefined> =>
  login.patiently(async () => {
    try {
      const given = typeof answer === 'function' ? await answer(question) : answer;
      return typeof given === 'string' ? given : undefined;
    } catch (cause) {
      throw new SandboxError('Authentication', `Cannot log in: the \`${option}\` function threw.`, { cause });
    }
  });
