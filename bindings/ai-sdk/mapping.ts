import type { Binding } from '../../codegen/bindings/mapping.ts';

const file = { 'options.path': 'path', 'options.abortSignal': 'signal' };
const written = { ...file, 'options.content': 'content' };
const command = ['options.command', 'options.workingDirectory', 'options.env', 'options.abortSignal'];
const encoding = { 'options.encoding': 'encoding' };
const endpoint = {
  call: 'endpoint',
  through: 'openPort',
  input: { 'options.port': 'port', 'options.protocol': 'protocol' },
};
const chosen = { ports: 'ports', 'options.abortSignal': 'signal' };
const rules = { input: { transformations: 'transformations' }, when: 'brokering' } as const;

export const aiSdk: Binding = {
  name: 'ai-sdk',
  framework: './framework.ts',
  modules: [
    './runtime.ts',
    './session-members.ts',
    './text-files.ts',
    './entries.ts',
    './commands.ts',
    './provider-members.ts',
  ],
  run: 'settle',
  adapters: {
    providerShim: {
      from: 'Provider',
      to: 'SessionProvider',
      context: 'ProviderState',
      members: {
        specificationVersion: { constant: 'harness-sandbox-v1' },
        providerId: { property: 'name', via: 'providerId' },
        createSession: {
          handwritten: 'createSession',
          handles: ['options.sessionId', 'options.abortSignal', 'options.identity', 'options.onFirstCreate'],
          uses: ['Provider.create', 'Provider.ensure'],
        },
        resumeSession: {
          handwritten: 'resumeSession',
          handles: ['options.sessionId', 'options.abortSignal'],
          uses: ['Provider.resume'],
        },
      },
    },
    restrictedShim: {
      from: 'Sandbox',
      to: 'ToolSession',
      context: 'Shims',
      members: {
        description: { handwritten: 'describe' },
        readFile: { call: 'readStream', input: file, run: 'settleOrNull' },
        readBinaryFile: { call: 'readFile', input: file, run: 'settleOrNull' },
        readTextFile: {
          call: 'readFile',
          through: 'readText',
          input: { ...file, ...encoding, 'options.startLine': 'startLine', 'options.endLine': 'endLine' },
          run: 'settleOrNull',
        },
        writeFile: { call: 'writeFile', input: written },
        writeBinaryFile: { call: 'writeFile', input: written },
        writeTextFile: { call: 'writeFile', through: 'writeText', input: { ...written, ...encoding } },
        stat: { call: 'stat', input: file, output: 'toStat', run: 'settleOrNull' },
        listDirectory: { call: 'listDirectory', through: 'listEntries', input: file },
        deleteFile: { call: 'remove', through: 'deleteFile', input: file },
        run: { handwritten: 'run', handles: [...command, 'options.maxOutputLength'], uses: ['Sandbox.exec'] },
        spawn: {
          handwritten: 'spawn',
          handles: [...command, 'options.stdin'],
          uses: ['Sandbox.spawn', 'SandboxProcess.write', 'SandboxProcess.closeStdin'],
        },
      },
    },
    sessionShim: {
      from: 'Sandbox',
      to: 'NetworkSession',
      context: 'SessionState',
      extends: 'restrictedShim',
      members: {
        id: { property: 'id' },
        defaultWorkingDirectory: { property: 'root' },
        ports: { handwritten: 'ports', live: true },
        setPorts: { call: 'setPorts', through: 'choosePorts', input: chosen, when: 'ports' },
        getPortEndpoint: { ...endpoint, output: { pick: ['url'] } },
        getPortUrl: { ...endpoint, output: { field: 'url' } },
        stop: { call: 'stop' },
        destroy: { call: 'destroy' },
        // Always there: callers take a missing one for success, and a policy must never be dropped silently.
        setNetworkPolicy: { call: 'setNetworkPolicy', input: { policy: 'policy' } },
        // Adapters hand over placeholders instead of keys whenever these exist.
        setRequestTransformations: { call: 'setRequestTransformations', ...rules },
        addRequestTransformations: { call: 'addRequestTransformations', ...rules },
        restricted: { handwritten: 'restricted' },
      },
    },
    processShim: {
      from: 'SandboxProcess',
      to: 'HarnessProcess',
      members: {
        pid: { property: 'pid' },
        stdout: { property: 'stdout' },
        stderr: { property: 'stderr' },
        wait: { call: 'wait', output: { pick: ['exitCode'] } },
        kill: { call: 'kill' },
      },
    },
  },
  mirrors: {
    names: {
      Checkout: 'HarnessCheckout',
      RepositoryCheckout: 'HarnessRepositoryCheckout',
      SandboxProcess: 'HarnessCheckoutProcess',
    },
    withHandle: ['Checkout', 'RepositoryCheckout'],
    returns: (output) => `Promise<${output}>`,
  },
  unused: {
    'An app reads them itself, with `savedPatches`.': ['SavedPatches'],
    '`withWorkspace` opens each session’s checkout.': ['Workspace'],
    'The harness reaches a sandbox only through its own session.': [
      'Provider.list',
      'Provider.prune',
      'Provider.stop',
      'Provider.destroy',
      'Sandbox.close',
    ],
    'The harness has only templates, which `create` stores by their identity.': [
      'Sandbox.snapshot',
      'Sandbox.fork',
      'Provider.listSnapshots',
      'Provider.removeSnapshot',
      'Provider.pruneSnapshots',
    ],
    'A session only reads, writes, lists and deletes files.': [
      'Sandbox.readLines',
      'Sandbox.makeDirectory',
      'Sandbox.rename',
      'Sandbox.symlink',
      'Sandbox.hardLink',
      'Sandbox.readLink',
      'Sandbox.realpath',
      'Sandbox.setAttributes',
      'Sandbox.checkAccess',
      'Sandbox.copy',
      'Sandbox.makeTemporary',
      'Sandbox.openFile',
      'SandboxFile',
      'Sandbox.watch',
    ],
    'The harness has no place for denials.': ['Sandbox.listDenials', 'Sandbox.watchDenials'],
    'The harness finds a bridge again by its port.': ['Sandbox.attach', 'Sandbox.listProcesses', 'Sandbox.killProcess'],
    'The harness measures nothing.': ['Sandbox.usage', 'Provider.usage'],
    'The harness has no terminals.': ['terminals'],
    'The harness’s tools travel over the bridge’s own connection.': ['Sandbox.reverseTunnel', 'Tunnel'],
  },
};
