import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { encodeFrame } from '../../../machine/host/wire/frames.ts';
import { LaneFrame, Lanes } from '../../../machine/host/wire/lanes.ts';
import { Pipe, type Transport } from '../../../machine/host/wire/pipe.ts';
import { ignore } from '../../../support/errors/convert.ts';
import { splice } from '../../../support/streams/sockets.ts';

export interface InletListener {
  /** The host is alive. What it says of the sandbox's use is only its word. */
  beat(idleMs: number): void;
  /** `orderly` if the host said that it exits. */
  closed(orderly: boolean, violation: unknown): void;
}

/** Joins lanes to a socket one by one, since a Unix socket refuses a burst that outruns its listener. */
function joiningTo(path: string): (lane: Duplex) => void {
  const queue = new Set<Duplex>();
  let busy = false;
  async function work(): Promise<void> {
    busy = true;
    for (const lane of queue) {
      queue.delete(lane);
      const socket = connect({ path, allowHalfOpen: true }).on('error', ignore);
      splice(lane, socket);
      await new Promise((resolve) => socket.once('connect', resolve).once('close', resolve));
    }
    busy = false;
  }
  return (lane) => {
    queue.add(lane.once('close', () => queue.delete(lane)));
    if (!busy) void work();
  };
}

/** Brings the connections of a container's host to the proxy's socket. The far end may be the agent's own program. */
export function serveInlet(transport: Transport, proxySocket: string, listener: InletListener): Pipe {
  const pipe = new Pipe(transport);
  const lanes = new Lanes(pipe, joiningTo(proxySocket));
  let orderly = false;
  pipe.listener = {
    frame(frame) {
      if (frame.type === LaneFrame.beat) listener.beat(frame.ack * 1000);
      else if (frame.type === LaneFrame.bye) orderly = true;
      else lanes.receive(frame);
    },
    closed: (violation) => listener.closed(orderly, violation),
  };
  pipe.write(encodeFrame(LaneFrame.hello, 0, 0));
  return pipe;
}
