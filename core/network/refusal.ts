/** Why the gateway does not carry a request, in words that the sandbox may read. */
export class Refusal extends Error {
  /** The HTTP status to answer with. */
  readonly status: number;

  constructor(status: number, message: string, cause?: unknown) {
    super(message, { cause });
    this.status = status;
  }
}

export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

/** Tells only the code of a foreign error, whose message might quote a header or a proxy's password. */
export const toRefusal = (error: unknown, action: string): Refusal =>
  error instanceof Refusal
    ? error
    : new Refusal(502, `The sandbox's gateway cannot ${action}: ${codeOf(error) ?? 'the connection failed'}.`, error);
