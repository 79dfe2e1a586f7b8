// Generated from spec/ and bindings/ai-sdk/mapping.ts by `npm run generate`. Do not edit.

import type * as sandbay from '../../core/index.ts';
import type {
  HarnessProcess,
  HarnessSession,
  HarnessV1NetworkSandboxSession,
  HarnessV1SandboxProvider,
} from './framework.ts';
import { type HarnessProviderOptions, createSession, resumeSession } from './provider.ts';
import {
  type SessionState,
  describe,
  getPortEndpoint,
  getPortUrl,
  ports,
  readTextFile,
  restricted,
  setPorts,
  spawn,
  writeTextFile,
} from './session.ts';
import { providerId, settle, settleOrNull, toExit, toRunResult } from './runtime.ts';

export function providerShim(provider: sandbay.Provider, context: HarnessProviderOptions): HarnessV1SandboxProvider {
  return {
    specificationVersion: 'harness-sandbox-v1',
    providerId: providerId(provider.name),
    createSession: createSession(provider, context),
    resumeSession: resumeSession(provider, context),
  };
}

export function restrictedShim(sandbox: sandbay.Sandbox): HarnessSession {
  return {
    description: describe(sandbox),
    readFile: (options) => settleOrNull(sandbox.readStream({ path: options.path, signal: options.abortSignal })),
    readBinaryFile: (options) => settleOrNull(sandbox.readFile({ path: options.path, signal: options.abortSignal })),
    readTextFile: readTextFile(sandbox),
    writeFile: (options) =>
      settle(sandbox.writeFile({ path: options.path, signal: options.abortSignal, content: options.content })),
    writeBinaryFile: (options) =>
      settle(sandbox.writeFile({ path: options.path, signal: options.abortSignal, content: options.content })),
    writeTextFile: writeTextFile(sandbox),
    run: (options) =>
      settle(
        sandbox
          .exec({
            command: options.command,
            cwd: options.workingDirectory,
            env: options.env,
            signal: options.abortSignal,
          })
          .map(toRunResult),
      ),
    spawn: spawn(sandbox),
  };
}

export function sessionShim(sandbox: sandbay.Sandbox, context: SessionState): HarnessV1NetworkSandboxSession {
  return {
    ...restrictedShim(sandbox),
    id: sandbox.id,
    defaultWorkingDirectory: sandbox.root,
    get ports() {
      return ports(sandbox, context);
    },
    setPorts: setPorts(sandbox, context),
    getPortEndpoint: getPortEndpoint(sandbox, context),
    getPortUrl: getPortUrl(sandbox, context),
    stop: () => settle(sandbox.stop({})),
    destroy: () => settle(sandbox.destroy({})),
    setNetworkPolicy: (policy) => settle(sandbox.setNetworkPolicy({ policy })),
    ...(sandbox.capabilities.brokering && {
      setRequestTransformations: (transformations) => settle(sandbox.setRequestTransformations({ transformations })),
    }),
    ...(sandbox.capabilities.brokering && {
      addRequestTransformations: (transformations) => settle(sandbox.addRequestTransformations({ transformations })),
    }),
    restricted: restricted(sandbox, context),
  };
}

export function processShim(sandboxProcess: sandbay.SandboxProcess): HarnessProcess {
  return {
    pid: sandboxProcess.pid,
    stdout: sandboxProcess.stdout,
    stderr: sandboxProcess.stderr,
    wait: () => settle(sandboxProcess.wait({}).map(toExit)),
    kill: () => settle(sandboxProcess.kill({})),
  };
}
