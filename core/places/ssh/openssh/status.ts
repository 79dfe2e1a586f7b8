import { Transform } from 'node:stream';

/**
 * OpenSSH's client exits with 255 for a signal, a lost connection and that very code alike. So each script's stderr
 * ends in a mark: a byte that no text has, a token, and the status in three digits. These words run the ones after them
 * in that way, in any shell, once they have printed the token as a cue.
 */
export const reporting = (token: string): string =>
  `exec sh -c 'echo ${token} ready; "$@"; printf "\\377${token}%03d" "$?" >&2' sh`;

const digits = 3;

/** Passes stderr on without the mark. */
export function statusReader(token: string, onStatus: (status: number) => void): Transform {
  const mark = `\xff${token}`;
  let held = '';
  return new Transform({
    highWaterMark: 1024 * 1024,
    transform(chunk: Buffer, _encoding, done) {
      const text = (held + chunk.toString('latin1')).replace(new RegExp(`${mark}(\\d{${digits}})`), (_, status) => {
        onStatus(Number(status));
        return '';
      });
      const tail = text.slice(Math.max(0, text.lastIndexOf('\xff')));
      held = tail.length < mark.length + digits && mark.startsWith(tail.slice(0, mark.length)) ? tail : '';
      done(null, Buffer.from(text.slice(0, text.length - held.length), 'latin1'));
    },
    flush: (done) => done(null, Buffer.from(held, 'latin1')),
  });
}
