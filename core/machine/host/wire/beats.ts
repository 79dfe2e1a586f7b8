import { encodeFrame } from './frames.ts';
import type { Pipe } from './pipe.ts';

/** Follows the types of branches. In the place of its `ack` is the number of turns in which its sender has heard nothing. */
const beatFrame = 21;

/** A link is silent after this many bad turns in a row. */
export const badTurns = 4;

/**
 * Sends a beat each turn, so that no proxy takes the pipe for idle. Calls `onSilence` in each turn once nothing arrives,
 * or the other end keeps saying that nothing arrives there. The pipe's other listeners come first.
 *
 * It counts turns and not time, since a process that was busy or suspended has not been listening. Any byte is a sign
 * of life, since on a slow link a beat waits behind data.
 */
export function keepBeating(pipe: Pipe, turnMs: number, onSilence: () => void): void {
  const { listener, transport } = pipe;
  let [heard, silentTurns] = [false, 0];
  let [toldUnheard, unheardTurns] = [false, 0];
  transport.on('data', () => {
    heard = true;
  });
  pipe.listener = {
    frame(frame) {
      if (frame.type !== beatFrame) return listener?.frame(frame);
      toldUnheard = frame.ack > 0;
      if (!toldUnheard) unheardTurns = 0;
    },
    closed: (violation) => listener?.closed(violation),
  };
  const turns = setInterval(() => {
    silentTurns = heard ? 0 : silentTurns + 1;
    if (toldUnheard) unheardTurns += 1;
    heard = toldUnheard = false;
    if (Math.max(silentTurns, unheardTurns) >= badTurns) onSilence();
    if (pipe.backlog === 0) pipe.write(encodeFrame(beatFrame, 0, silentTurns));
  }, turnMs).unref();
  transport.once('close', () => clearInterval(turns));
}
