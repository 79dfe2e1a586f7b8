import type { Binding } from '../../codegen/bindings/mapping.ts';

const file = { 'options.path': 'path', 'options.abortSignal': 'signal' };
const written = { ...file, 'options.content': 'content' };
const command = {
  'options.command': 'command',
  'options.workingDirectory': 'cwd',
  'options.env': 'env',
  'options.abortSignal': 'signal',
};
const port = ['options.port', 'options.protocol'];

export const aiSdk: Binding = {
  name: 'ai-sdk',
  framework: './framework.ts',
  modules: ['./runtime.ts', './session.ts', './provider.ts'],
  run: 'settle',
  adapters: {
    providerShim: {
      from: 'Provider',
      to: 'HarnessV1SandboxProvider',
      context: 'HarnessProviderOptions',
      members: {
        specificationVersion: { constant: 'harness-sandbox-v1' },
        providerId: { property: 'name', via: 'providerId' },
        createSession: {
          handwritten: 'createSession',
          handles: ['options.sessionId', 'options.abortSignal', 'options.identity', 'options.onFirstCreate'],
          uses: ['Provider.create'],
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
      to: 'HarnessSession',
      members: {
        description: { handwritten: 'describe' },
        readFile: { call: 'readStream', input: file, run: 'settleOrNull' },
        readBinaryFile: { call: 'readFile', input: file, run: 'settleOrNull' },
        readTextFile: {
          handwritten: 'readTextFile',
          handles: [...Object.keys(file), 'options.encoding', 'options.startLine', 'options.endLine'],
        },
        writeFile: { call: 'writeFile', input: written },
        writeBinaryFile: { call: 'writeFile', input: written },
        writeTextFile: { handwritten: 'writeTextFile', handles: [...Object.keys(written), 'options.encoding'] },
        run: { call: 'exec', input: command, output: 'toRunResult' },
        spawn: {
          handwritten: 'spawn',
          handles: Object.keys(command),
          uses: ['Sandbox.spawn'],
        },
      },
    },
    sessionShim: {
      from: 'Sandbox',
      to: 'HarnessV1NetworkSandboxSession',
      context: 'SessionState',
      extends: 'restrictedShim',
      members: {
        id: { property: 'id' },
        defaultWorkingDirectory: { property: 'root' },
        ports: { handwritten: 'ports', live: true },
        setPorts: { handwritten: 'setPorts', handles: ['ports', 'options.abortSignal'], uses: ['Sandbox.setPorts'] },
        getPortEndpoint: { handwritten: 'getPortEndpoint', handles: port, uses: ['Sandbox.endpoint'] },
        getPortUrl: { handwritten: 'getPortUrl', handles: port },
        stop: { call: 'stop' },
        destroy: { call: 'destroy' },
        // Always there: callers take a missing one for success, and a policy must never be dropped silently.
        setNetworkPolicy: { call: 'setNetworkPolicy', input: { policy: 'policy' } },
        // Adapters hand over placeholders instead of keys whenever these exist.
        setRequestTransformations: {
          call: 'setRequestTransformations',
          input: { transformations: 'transformations' },
          when: 'brokering',
        },
        addRequestTransformations: {
          call: 'addRequestTransformations',
          input: { transformations: 'transformations' },
          when: 'brokering',
        },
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
        wait: { call: 'wait', output: 'toExit' },
        kill: { call: 'kill' },
      },
    },
  },
  mirrors: {
    names: { Checkout: 'HarnessCheckout', RepositoryCheckout: 'HarnessRepositoryCheckout' },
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
    'The harness only reads and writes files.': [
      'Sandbox.readLines',
      'Sandbox.stat',
      'Sandbox.listDirectory',
      'Sandbox.makeDirectory',
      'Sandbox.remove',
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
    'The harness’s processes have no input, and it finds a bridge again by its port.': [
      'SandboxProcess.write',
      'SandboxProcess.closeStdin',
      'SandboxProcess.isRunning',
      'SandboxProcess.setDetached',
      'Sandbox.attach',
      'Sandbox.listProcesses',
      'Sandbox.killProcess',
    ],
    'The harness has no terminals.': [
      'Sandbox.startTerminal',
      'Sandbox.writeTerminal',
      'Sandbox.readTerminal',
      'Sandbox.streamTerminal',
      'Sandbox.resizeTerminal',
      'Sandbox.snapshotTerminal',
      'Sandbox.listTerminals',
      'Sandbox.terminateTerminal',
    ],
    'The harness’s tools travel over the bridge’s own connection.': ['Sandbox.reverseTunnel', 'Tunnel'],
  },
};
