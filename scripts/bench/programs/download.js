// Downloads 256 MiB with curl, from a jail and directly. Takes `http`, `https` or `brokered`, a key and a certificate,
// the server's address, and more arguments for curl.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { native } from 'sandbay';
import { interleave } from '../sample.js';
import { must } from './sandbox.js';

const [kind, key, file, host, ...more] = process.argv.slice(2);
const chunks = Array(256).fill(Buffer.alloc(1024 ** 2, 'x'));
const size = 256 * 1024 ** 2;

function serve(request, response) {
  response.writeHead(request.headers['x-api-key'] === 'key' ? 200 : 401, { 'content-length': size });
  Readable.from(chunks).pipe(response);
}
const server =
  kind === 'http'
    ? http.createServer(serve)
    : https.createServer({ key: readFileSync(key), cert: readFileSync(file) }, serve);
await once(server.listen(0, host), 'listening');
const url = `${kind === 'http' ? 'http' : 'https'}://${host}:${server.address().port}`;
const curl = (key) => [
  '-fsS',
  ...more,
  '-H',
  `x-api-key: ${key}`,
  '-o',
  '/dev/null',
  '-w',
  '%{size_download} %{time_total}',
  url,
];

function milliseconds({ stdout, stderr }) {
  const [bytes, seconds] = stdout.split(' ').map(Number);
  assert.equal(bytes, size, stderr);
  return seconds * 1000;
}

const network = { mode: 'custom', allowedCIDRs: [`${host}/32`] };
const sandbox = await must(native({ extraCertificates: [file] }).create({ network }));
try {
  const transformations = [{ match: { host }, transform: { headers: { 'x-api-key': 'key' } } }];
  if (kind === 'brokered') await must(sandbox.setRequestTransformations({ transformations }));
  const argv = ['curl', ...curl(kind === 'brokered' ? 'placeholder' : 'key')];
  const figures = await interleave(7, {
    ours: async () => milliseconds(await must(sandbox.exec({ argv }))),
    floor: async () => milliseconds(await promisify(execFile)('curl', ['--cacert', file, ...curl('key')])),
  });
  console.log(JSON.stringify(figures));
} finally {
  await must(sandbox.destroy());
  server.close().closeAllConnections();
}
