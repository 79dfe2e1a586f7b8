import type { ContainerOptions } from '../../core/command-kit.ts';
import { progress, tell } from './terminal.ts';

/** A pull can take minutes, so what the engine says of it goes to stderr. */
export function pullPrinter(): ContainerOptions['onPull'] {
  const announced = new Set<string>();
  return ({ image, progress: line }) => {
    if (!announced.has(image)) tell(`Pulling ${image}.`);
    announced.add(image);
    tell(line);
    progress('Creating the sandbox');
  };
}
