import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { WireError } from '../../../support/generated/types.ts';

const longestMessage = 16_384;

export const toWire = ({ code, message, details: { errno, capability, outcome } }: SandboxError): WireError => ({
  code,
  message: message.slice(0, longestMessage),
  errno: typeof errno === 'string' ? errno : undefined,
  capability: typeof capability === 'string' ? capability : undefined,
  outcome: outcome === 'lost' ? outcome : undefined,
});

export const fromWire = ({ code, message, ...details }: WireError): SandboxError =>
  new SandboxError(code, message.slice(0, longestMessage), { details });
