import { expectStreams, type Payload, pack, unpack, type WireOperation } from '../wire/payload.ts';
import type { Streams } from '../wire/streams.ts';

/** Serves one call. It opens the call's streams before it first waits. */
export type Route = (request: Payload, streams: Streams, signal: AbortSignal) => Promise<ReturnType<typeof pack>>;

export const route =
  <Input, Output>(operation: WireOperation<Input, Output>, handler: (input: Input) => Promise<Output>): Route =>
  async (request, streams, signal) => {
    const arrivals = expectStreams(operation.input, request, streams);
    try {
      const input = await unpack(operation.input, request, arrivals);
      return pack(operation.output, await handler({ ...input, signal }), streams);
    } catch (error) {
      for (const incoming of arrivals.values()) incoming.cancel();
      throw error;
    }
  };
