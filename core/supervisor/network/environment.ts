import { join } from 'node:path';
import { sharedNames } from './files.ts';

/** Below the ports that the kernel hands out, and no common server's. */
export const proxyPort = 23_128;

const all = (names: readonly string[], value: string): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, value]));

const inBothCases = (...names: string[]): string[] => names.flatMap((name) => [name, name.toLowerCase()]);

/** Java reads no variable for its proxy or its authorities, and JAVA_TOOL_OPTIONS would make every JVM print a line. */
const javaOptions = (trust: string): string[] =>
  [
    ...['http', 'https'].flatMap((scheme) => [`${scheme}.proxyHost=127.0.0.1`, `${scheme}.proxyPort=${proxyPort}`]),
    `javax.net.ssl.trustStore=${join(trust, sharedNames.javaRoots)}`,
    // Maven 3.9 and 4 heed the proxy above only when told to.
    'aether.connector.http.useSystemProperties=true',
    'aether.transport.apache.useSystemProperties=true',
  ].map((property) => `-D${property}`);

export const javaVariables = ['MAVEN_OPTS', 'GRADLE_OPTS'];

/** Each names the one file with all authorities that some programs trust. */
export const bundleVariables = [
  'SSL_CERT_FILE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'REQUESTS_CA_BUNDLE',
  'PIP_CERT',
  'AWS_CA_BUNDLE',
  'CARGO_HTTP_CAINFO',
  'GRPC_DEFAULT_SSL_ROOTS_FILE_PATH',
];

/** The same for every policy, so that a change reaches running programs. `trust` is the folder of the bundles. */
export const networkEnvironment = (trust: string): Record<string, string> => ({
  // Not `socks5h:` for ALL_PROXY: Python's httpx refuses to start on that without an extra package.
  ...all(inBothCases('HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'), `http://127.0.0.1:${proxyPort}`),
  ...all(inBothCases('NO_PROXY'), 'localhost,127.0.0.1,::1,0.0.0.0'),
  // Yarn 2 and later read only their own.
  ...all(['YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY'], `http://127.0.0.1:${proxyPort}`),
  ...all(javaVariables, javaOptions(trust).join(' ')),
  NODE_USE_ENV_PROXY: '1',
  NODE_EXTRA_CA_CERTS: join(trust, sharedNames.extraRoots),
  ...all(bundleVariables, join(trust, sharedNames.allRoots)),
});
