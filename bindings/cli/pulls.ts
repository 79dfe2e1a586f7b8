import { events, type SandboxEvent } from '../../core/command-kit.ts';
import { progress, tell } from './terminal.ts';

const isPull = (message: unknown): message is Extract<SandboxEvent, { type: 'pull' }> =>
  Object(message).type === 'pull';

/** A pull can take minutes, so what the engine says of it goes to stderr. */
export function printPulls(): void {
  const announced = new Set<string>();
  events.subscribe((event) => {
    if (!isPull(event)) return;
    if (!announced.has(event.image)) tell(`Pulling ${event.image}.`);
    announced.add(event.image);
    tell(event.progress);
    progress('Creating the sandbox');
  });
}
