import { limits } from '../../spec/limits.ts';
import { errnoOf } from '../support/errors/convert.ts';

/** Why the gateway does not carry a request, in words that the sandbox may read. */
export class Refusal extends Error {
  /** The HTTP status to answer with. */
  readonly status: number;

  constructor(status: number, message: string, cause?: unknown) {
    super(message, { cause });
    this.status = status;
  }
}

export const headTooLarge = (status: number, of: 'request' | 'response'): Refusal =>
  new Refusal(
    status,
    `The head of the ${of} is over the ${limits.gatewayHeadBytes / 1024} KiB that the sandbox's gateway reads.`,
  );

/** Tells only the code of a foreign error, whose message might quote a header or a proxy's password. */
export function toRefusal(error: unknown, action: string): Refusal {
  if (error instanceof Refusal) return error;
  if (errnoOf(error) === 'HPE_HEADER_OVERFLOW') return headTooLarge(502, 'response');
  return new Refusal(
    502,
    `The sandbox's gateway cannot ${action}: ${errnoOf(error) ?? 'the connection failed'}.`,
    error,
  );
}
