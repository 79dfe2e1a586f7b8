import { brokenProtocol, Calls } from '../../../machine/host/client/calls.ts';
import { keepBeating } from '../../../machine/host/wire/beats.ts';
import { Branches } from '../../../machine/host/wire/branches.ts';
import { encodeFrame, encodeJson, FrameType } from '../../../machine/host/wire/frames.ts';
import { Link } from '../../../machine/host/wire/link.ts';
import { Pipe, type Transport } from '../../../machine/host/wire/pipe.ts';
import { Streams } from '../../../machine/host/wire/streams.ts';
import { supervisorOver } from '../../../supervisor/generated/client.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Supervisor, SupervisorSettings } from '../../../support/generated/types.ts';
import type { Keepalive } from '../remote.ts';

/** A caller's talk with one supervisor. It is over when its channel is. */
export interface SupervisorSession {
  readonly supervisor: Supervisor;
  readonly branches: Branches;
  readonly transport: Transport;
}

/** Leases on the link keep the caller alive, so a call holds nothing itself. */
const holdNothing = () => (): void => {};

const lostLink = (): SandboxError => new SandboxError('ConnectionLost', 'The link to the sandbox’s machine was lost.');

export function greetSupervisor(
  transport: Transport,
  settings: SupervisorSettings,
  keepalive: Keepalive | undefined,
): SupervisorSession {
  const pipe = new Pipe(transport);
  const link = new Link({
    frame: (frame) => calls.receive(frame),
    closed: (violation) => calls.close(violation === undefined ? lostLink() : brokenProtocol(violation)),
  });
  const calls = new Calls(link, new Streams(link), holdNothing);
  pipe.write(encodeFrame(FrameType.hello, 0, 0, encodeJson({ ...settings, beatMs: keepalive?.beatMs })));
  link.attach(pipe, 0);
  const branches = new Branches(pipe);
  if (keepalive) {
    keepBeating(pipe, keepalive.beatMs, () => transport.destroy());
    // Such a link has no other way to learn that it is gone.
    transport.once('close', () => keepalive.lose(lostLink()));
  }
  return { supervisor: supervisorOver(calls.call), branches, transport };
}
