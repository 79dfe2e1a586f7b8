import { brokenProtocol, Calls } from '../../../machine/host/client/calls.ts';
import { Branches } from '../../../machine/host/wire/branches.ts';
import { encodeFrame, encodeJson, FrameType } from '../../../machine/host/wire/frames.ts';
import { Link } from '../../../machine/host/wire/link.ts';
import { Pipe, type Transport } from '../../../machine/host/wire/pipe.ts';
import { Streams } from '../../../machine/host/wire/streams.ts';
import { supervisorOver } from '../../../supervisor/generated/client.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Supervisor, SupervisorSettings } from '../../../support/generated/types.ts';

/** A caller's talk with one supervisor. It is over when its channel is. */
export interface SupervisorSession {
  readonly supervisor: Supervisor;
  readonly branches: Branches;
  readonly transport: Transport;
}

/** Leases on the link keep the caller alive, so a call holds nothing itself. */
const holdNothing = () => (): void => {};

export function greetSupervisor(transport: Transport, settings: SupervisorSettings): SupervisorSession {
  const pipe = new Pipe(transport);
  const link = new Link({
    frame: (frame) => calls.receive(frame),
    closed: (violation) =>
      calls.close(
        violation === undefined
          ? new SandboxError('ConnectionLost', 'The link to the sandbox’s machine was lost.')
          : brokenProtocol(violation),
      ),
  });
  const calls = new Calls(link, new Streams(link), holdNothing);
  pipe.write(encodeFrame(FrameType.hello, 0, 0, encodeJson(settings)));
  link.attach(pipe, 0);
  return { supervisor: supervisorOver(calls.call), branches: new Branches(pipe), transport };
}
