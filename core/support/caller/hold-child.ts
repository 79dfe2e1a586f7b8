import type { ChildProcess } from 'node:child_process';
import { Socket } from 'node:net';

/** Whether a child and its pipes keep this process alive. */
export function holdChild(child: ChildProcess, held: boolean): void {
  const pipes = child.stdio.filter((pipe) => pipe instanceof Socket).filter(({ destroyed }) => !destroyed);
  for (const handle of [child, ...pipes]) {
    if (held) handle.ref();
    else handle.unref();
  }
}
