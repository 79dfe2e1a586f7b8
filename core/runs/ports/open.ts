import { once } from 'node:events';
import { createServer } from 'node:net';
import { errnoOf } from '../../support/errors/convert.ts';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../support/generated/types.ts';

async function isTakenAt(host: string, port: number): Promise<boolean> {
  const server = createServer().listen({ host, port, exclusive: true });
  try {
    await once(server, 'listening');
    await once(server.close(), 'close');
    return false;
  } catch (error) {
    return errnoOf(error) === 'EADDRINUSE';
  }
}

/** `localhost` may lead to either address, and some systems let a port be bound beside a server on all addresses. */
async function isTaken(port: number): Promise<boolean> {
  for (const host of ['127.0.0.1', '::1', ...(process.platform === 'linux' ? [] : ['0.0.0.0', '::'])]) {
    if (await isTakenAt(host, port)) return true;
  }
  return false;
}

/** The name of a place does not tell: SSH may lead to this machine. So ports are taken there, and looked for here. */
async function sharesPorts(sandbox: Sandbox): Promise<boolean> {
  if (sandbox.capabilities.isolation || !sandbox.capabilities.reverseTunnels) return false;
  // One could be taken here by chance.
  for (let round = 0; round < 2; round += 1) {
    const taking = await sandbox.reverseTunnel({ port: 1, host: 'localhost' });
    if (taking.isErr()) return false;
    await using probe = taking.value;
    if (!(await isTakenAt('127.0.0.1', probe.port))) return false;
  }
  return true;
}

const address = (port: number): string => `http://127.0.0.1:${port}`;

/** Opens a port of the sandbox on this machine until the handle closes, and says where. */
export async function openPort(sandbox: Sandbox, port: number): Promise<string> {
  const taken = await isTaken(port);
  if (await sharesPorts(sandbox)) {
    const clash = taken ? ', where something listens already' : '';
    return `The sandbox shares this machine’s ports, so its port ${port} is ${address(port)}${clash}.`;
  }
  if (!sandbox.ports.includes(port)) await unwrap(sandbox.setPorts({ ports: [...sandbox.ports, port] }));
  const opened = await unwrap(sandbox.endpoint({ port, localPort: taken ? undefined : port }));
  const why = opened.port === port ? '' : `, since ${port} is not free here`;
  return `Port ${port} of the sandbox is open at ${address(opened.port)}${why}.`;
}

/** Gives the sandbox a port of this machine until the handle closes, and says so. */
export async function openForward(sandbox: Sandbox, port: number): Promise<string> {
  const notice = `The sandbox reaches your port ${port} at 127.0.0.1:${port}.`;
  if (await sharesPorts(sandbox)) return notice;
  const opened = await sandbox.reverseTunnel({ port, host: 'localhost', sandboxPort: port });
  if (opened.isOk()) return notice;
  const { code, message } = opened.error;
  const why = code === 'AlreadyExists' ? 'Something listens on that port where the sandbox is.' : message;
  throw new SandboxError(code, `Cannot forward port ${port}. ${why}`, { cause: opened.error });
}
