import { Session } from '../../machine/host/program/session.ts';
import { keepBeating } from '../../machine/host/wire/beats.ts';
import { Branches } from '../../machine/host/wire/branches.ts';
import { decodeJson } from '../../machine/host/wire/frames.ts';
import { Pipe } from '../../machine/host/wire/pipe.ts';
import { supervisorSettings } from '../../support/generated/checks.ts';
import type { SupervisorSettings } from '../../support/generated/types.ts';
import { joinStreams } from '../../support/streams/join.ts';
import { routesTo } from '../generated/dispatch.ts';
import { doorHandlers } from './doors.ts';
import { Kinds } from './kinds.ts';
import { storeHandlers } from './store.ts';
import { templateHandlers } from './templates.ts';

/** Serves one caller on stdio. Once that is gone, the calls under way clean up, and nothing keeps the process alive. */
function serve(pipe: Pipe, settings: SupervisorSettings): void {
  const kinds = new Kinds(settings);
  const session = new Session({ baseEnv: {}, graceMs: 0 }, (caller) =>
    routesTo({
      ...storeHandlers(kinds),
      ...doorHandlers(kinds, (id) => branches.open(id)),
      ...templateHandlers(kinds, caller, pipe.transport),
    }),
  );
  session.attach(pipe, 0);
  const branches = new Branches(pipe);
  // A silent caller may only be busy or asleep, so what it has here stays. If it is gone, the beats make the link's own
  // transport find out. One that has nothing left here has moved to a new link, or loses nothing by making one.
  const leaveIfUnused = (): void => {
    if (branches.isEmpty && !session.isBusy) pipe.transport.destroy();
  };
  if (settings.beatMs) keepBeating(pipe, settings.beatMs, leaveIfUnused);
}

// Agents clear up their servers by ending every `node` process.
process.title = 'sandbay-supervisor';
const pipe = new Pipe(joinStreams(process.stdin, process.stdout, () => process.stdin.destroy()));
pipe.listener = { frame: ({ payload }) => serve(pipe, decodeJson(supervisorSettings, payload)), closed: () => {} };
