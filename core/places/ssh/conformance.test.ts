import { execFileSync } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { shellAlone, unconfined } from '../../../conformance/fixtures/capabilities.ts';
import { allBut, ofTheRecord, ownSandboxes, sameOnEveryDriver } from '../../../conformance/fixtures/selections.ts';
import { describeConformance } from '../../../conformance/index.ts';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { ssh } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { listenOnLoopback } from '../../support/streams/socket.ts';
import { linkCases } from '../link/fixtures/link-cases.ts';
import { clients } from './fixtures/clients.ts';
import { faultsOf } from './fixtures/faults.ts';
import { hideOwnSshFiles } from './fixtures/machine.ts';
import { startSshd } from './fixtures/sshd.ts';

const withNode = await startSshd({ tools: 'node18' });
// Without Node each command takes a session, and `exec.side-by-side` needs 30 to run together.
const busybox = await startSshd({ tools: 'busybox', config: ['MaxSessions 100'] });
hideOwnSshFiles(withNode.directory);
afterAll(() => Promise.all([withNode.stop(), busybox.stop()]));

test('one machine runs the host on Node 18, and the other has no Node', async () => {
  await using hosted = await unwrap(ssh(withNode.options).create());
  expect(hosted.capabilities).toMatchObject({ detach: true, watch: true, ports: true, reverseTunnels: true });
  const command = 'grep -o -m 1 "/.*/bin/node$" /proc/$PPID/maps';
  const parent = (await unwrap(hosted.exec({ command }))).stdout.trim();
  expect(execFileSync(parent, ['--version'], { env: { PATH: withNode.path }, encoding: 'utf8' })).toMatch(/^v18\./);

  await using bare = await unwrap(ssh(busybox.options).create());
  expect(bare.capabilities).toMatchObject({ detach: false, watch: false, ports: true });
  expect((await unwrap(bare.exec({ command: 'command -v node' }))).exitCode).not.toBe(0);
});

test('Node 18 finds its own connection, and every listener, in a long table of sockets', async () => {
  const servers = Array.from({ length: 60 }, () => createServer((socket) => socket.end('served')));
  onTestFinished(() => {
    for (const server of servers) server.close();
  });
  const ports = await Promise.all(servers.map((server) => listenOnLoopback(server, 0)));
  await using sandbox = await unwrap(ssh(withNode.options).create({ ports: [0] }));
  await Promise.all(ports.map((port) => unwrap(sandbox.endpoint({ port }))));
  const tunnel = await unwrap(sandbox.reverseTunnel({ port: ports[0] }));
  expect(await text(connect(tunnel.port, '127.0.0.1'))).toBe('served');
});

// Each step starts a program, which takes long on a busy machine.
const timeoutMs = 120_000;

/** `native` runs every case on the host. These groups are cheap, and use most of what it asks of Node. */
const onOldNode = ['exec', 'spawn', 'kill', 'files', 'watch'];

describe('with Node 18', () =>
  describeConformance({
    provider: ssh(withNode.options),
    capabilities: unconfined,
    faults: faultsOf(withNode),
    filter: thorough ? allBut(sameOnEveryDriver, ofTheRecord) : [...linkCases, ...onOldNode],
    timeoutMs,
  }));
describe('through ssh2', () =>
  describeConformance({
    provider: ssh({ ...withNode.options, ...clients.ssh2 }),
    capabilities: unconfined,
    faults: faultsOf(withNode, clients.ssh2),
    // With Node, one channel carries everything.
    filter: thorough ? linkCases : ['exec.result', 'spawn.exact-bytes', 'files.streams'],
    timeoutMs,
  }));
describe('with BusyBox alone', () =>
  describeConformance({
    provider: ssh({ ...busybox.options, maxSessions: 100 }),
    capabilities: shellAlone,
    faults: faultsOf(busybox),
    filter: allBut(
      sameOnEveryDriver,
      ownSandboxes([...linkCases, 'lifecycle.resume', 'workspace.patch', 'labels.find']),
    ),
    timeoutMs,
  }));
