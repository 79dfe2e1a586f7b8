import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { execa } from 'execa';
import { err, ok } from 'neverthrow';
import { describe, expect, it, vi } from 'vitest';
import { type CoderOptions, coder, type Sandbox, type SandboxError } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { token } from './fixtures/deployment.ts';
import { StandIn } from './fixtures/stand-in.ts';

// Each step starts a program, which takes long on a busy machine.
vi.setConfig({ testTimeout: 180_000 });

const on = (deployment: StandIn, options: CoderOptions) => coder({ ...deployment.options, ...options });
const failure = async (deployment: StandIn, options: CoderOptions, input = {}) =>
  (await on(deployment, options).create(input))._unsafeUnwrapErr();
const echo = async (sandbox: Sandbox, text: string) => (await unwrap(sandbox.exec({ command: `echo ${text}` }))).stdout;
const workspaces = (deployment: StandIn) => readdirSync(join(deployment.directory, 'workspaces'));
const until = <T>(condition: () => T) => vi.waitUntil(condition, { timeout: 30_000 });
const gone = (error: SandboxError) => (error.code === 'NotFound' ? ok() : err(error));
const docker = { template: 'docker' };

describe.concurrent('a workspace that exists', () => {
  it.for([{}, { STAND_IN_OLD: '1' }])('is found by its exact name, and outlasts the sandbox (%o)', async (env) => {
    const deployment = new StandIn(env).add('dev').add('dev-2');
    const sandbox = await unwrap(on(deployment, { workspace: 'DEV' }).create());
    expect(await echo(sandbox, '$CODER_WORKSPACE_NAME $FROM_PROFILE $CODER_SESSION_TOKEN')).toBe('dev yes\n');
    await unwrap(sandbox.destroy());
    expect(deployment.workspace('dev')?.status).toBe('running');
    for (const workspace of ['de', 'other']) expect((await failure(deployment, { workspace })).code).toBe('NotFound');
    expect(JSON.stringify(deployment.calls())).not.toContain(token);
  });

  it('is started only on request, and takes the other options', { tags: 'thorough' }, async () => {
    const deployment = new StandIn().add('ann/box-a', 'pair');
    deployment.run('stop', 'ann/box-a');
    const workspace = (id: string) => `ann/box-${id}.web`;
    expect((await failure(deployment, { workspace }, { id: 'a' })).message).toMatch(/is stopped.*ensureStarted/);
    const defaultWorkingDirectory = deployment.directory;
    const rest = { ports: [4000], loginShell: false, waitMode: 'yes' as const, defaultWorkingDirectory };
    await using sandbox = await unwrap(on(deployment, { workspace, ensureStarted: true, ...rest }).create({ id: 'a' }));
    expect(sandbox).toMatchObject({ ports: [4000], root: defaultWorkingDirectory });
    expect(await echo(sandbox, '$CODER_WORKSPACE_AGENT_NAME $FROM_PROFILE')).toBe('web\n');
    expect(deployment.calls('ssh')[0]).toContain('--wait=yes');
    expect((await failure(deployment, { workspace: 'ann/box-a.gpu' })).message).toMatch(/no agent "gpu".*web, db/);
  });

  it('is stopped and deleted once handed over, but not by a create that fails', async () => {
    const deployment = new StandIn().add('dev');
    const options = { workspace: 'dev', ownsLifecycle: true };
    const template = { prepare: () => Promise.reject(new Error('no')) };
    expect((await failure(deployment, options, { template })).code).toBe('TemplateFailed');
    expect(deployment.workspace('dev')?.status).toBe('running');
    const provider = on(deployment, options);
    await unwrap((await unwrap(provider.create({ id: 'a' }))).stop());
    expect(deployment.workspace('dev')?.status).toBe('stopped');
    expect(await unwrap(provider.list())).toMatchObject([{ id: 'a', status: 'stopped' }]);
    await unwrap(provider.destroy({ id: 'a' }));
    expect([workspaces(deployment), deployment.calls('start')]).toEqual([[], []]);
  });
});

describe.concurrent('get or create', () => {
  it('deletes after a resume from another process only what it created', { tags: 'thorough' }, async () => {
    const deployment = new StandIn().add('theirs');
    const options = { ...deployment.options, create: docker, ownsLifecycle: true };
    for (const id of ['theirs', 'ours'])
      await unwrap((await unwrap(coder({ ...options, workspace: id }).create({ id }))).close());
    const program = `
      const { coder } = await import(process.argv[1]);
      for (const id of ['theirs', 'ours']) {
        const provider = coder({ ...JSON.parse(process.env.OPTIONS), workspace: id });
        (await provider.resume({ id }).andThen((sandbox) => sandbox.destroy()))._unsafeUnwrap();
      }`;
    const entry = new URL('../../index.ts', import.meta.url).href;
    await execa('node', ['--input-type=module', '-e', program, entry], { env: { OPTIONS: JSON.stringify(options) } });
    expect(workspaces(deployment)).toEqual(['tester.theirs']);
    const strict = { workspace: 'theirs', create: { ...docker, ifExists: 'error' as const } };
    const refused = await on(deployment, strict).ensure({ id: 'new' });
    expect(refused._unsafeUnwrapErr().code).toBe('AlreadyExists');
  });

  it('keeps a workspace that it does not own, or that another sandbox lives in', async () => {
    const deployment = new StandIn();
    await unwrap(
      on(deployment, { workspace: 'kept', create: docker, ownsLifecycle: false })
        .create()
        .andThen((one) => one.destroy()),
    );
    const provider = on(deployment, { workspace: 'shared', create: docker });
    const first = await unwrap(provider.create());
    await using second = await unwrap(provider.create());
    await unwrap(first.destroy());
    expect(await echo(second, 'here')).toBe('here\n');
    expect(workspaces(deployment)).toEqual(['tester.kept', 'tester.shared']);
  });

  it.for([
    [{}, 'AlreadyExists'],
    [{ STAND_IN_REFUSAL: 'something unforeseen' }, 'Failed'],
  ])('deletes nothing when a rival takes the name during its plan (%o)', async ([env, code]) => {
    const deployment = new StandIn();
    const release = deployment.hold('plan');
    const create = { ...docker, ifExists: 'error' as const };
    const losing = failure(deployment, { workspace: 'dev', create, env: { ...deployment.options.env, ...env } });
    await until(() => deployment.calls('waiting').length > 0);
    deployment.place('dev');
    release();
    expect([(await losing).code, deployment.calls('delete')]).toEqual([code, []]);
  });

  it('deletes no workspace that has only the derived name', async () => {
    const deployment = new StandIn().add('job-ca978112ca1b');
    const refused = await on(deployment, { create: { ...docker, namePrefix: 'job' } }).destroy({ id: 'a' });
    expect([refused._unsafeUnwrapErr().code, deployment.calls('delete')]).toEqual(['NotFound', []]);
  });

  it('leaves the workspace to a later sandbox with the same id', { tags: 'thorough' }, async () => {
    const deployment = new StandIn().add('dev');
    const old = await unwrap(on(deployment, { workspace: 'dev', ownsLifecycle: true }).create({ id: 'a' }));
    const guest = on(deployment, { workspace: 'dev', ownsLifecycle: false });
    await unwrap(guest.destroy({ id: 'a' }));
    await using later = await unwrap(guest.create({ id: 'a' }));
    await unwrap(old.destroy());
    expect([await echo(later, 'here'), deployment.calls('delete')]).toEqual(['here\n', []]);
  });

  it('leaves alone a later workspace of the same name', async () => {
    const deployment = new StandIn();
    const sandbox = await unwrap(on(deployment, { workspace: 'dev', create: docker }).create());
    await unwrap(sandbox.stop());
    deployment.run('delete', 'dev');
    deployment.add('dev');
    await unwrap(sandbox.destroy());
    expect(deployment.workspace('dev')?.status).toBe('running');
  });
});

describe.concurrent('a workspace for each sandbox', () => {
  it('gets every setting, with a comma, a quote and a newline whole, once its agent is ready', async () => {
    const deployment = new StandIn();
    const parameterFile = join(deployment.directory, 'parameters.yaml');
    writeFileSync(parameterFile, 'disk: 10\ngpu: maybe\n');
    const note = '-a,b="c"\nd';
    const create = {
      ...{ template: 'sized', templateVersion: 'v2', preset: 'Large', org: 'acme', owner: 'ann', namePrefix: 'job' },
      ...{ parameterFile, useParameterDefaults: true, stopAfter: '8h', automaticUpdates: 'never' as const },
      parameters: { note, cpus: 1, gpu: false, zones: ['a', 'b'] },
      ephemeralParameters: { once: 'x,y' },
    };
    const release = deployment.hold('script');
    const creating = on(deployment, { create }).create({ id: 'a' });
    await until(() => deployment.calls('list').length > 3);
    expect(deployment.calls('ssh')).toEqual([]);
    release();
    const sandbox = await unwrap(creating);
    expect(deployment.workspace('job-ca978112ca1b', 'ann')).toMatchObject({
      parameters: { note, cpus: '8', gpu: 'false', zones: '["a","b"]', once: 'x,y', disk: '10', region: 'eu' },
      flags: { 'template-version': 'v2', org: 'acme', 'stop-after': '8h', 'automatic-updates': 'never' },
    });
    await Promise.all([
      unwrap(sandbox.destroy()),
      unwrap(on(deployment, { create }).destroy({ id: 'a' }).orElse(gone)),
    ]);
    expect(workspaces(deployment)).toEqual([]);
  });

  it.for([
    ['sized', { region: 'eu' }],
    ['standard', { cpus: '4' }],
  ] as const)(
    'takes the default preset of %s or none, whatever the environment says',
    { tags: 'thorough' },
    async ([template, expected]) => {
      vi.stubEnv('CODER_PRESET_NAME', 'Small');
      vi.stubEnv('CODER_RICH_PARAMETER', 'stray=1');
      const deployment = new StandIn();
      const create = { template, useParameterDefaults: true };
      await using _sandbox = await unwrap(on(deployment, { workspace: 'new-one', create }).create());
      expect(deployment.workspace('new-one')?.parameters).toEqual(expected);
    },
  );

  it.for([
    [{ template: 'sized', preset: 'Huge' }, 'InvalidInput', /no preset "Huge". It has "Small", "Large"/],
    [{ template: 'docker', preset: 'Huge' }, 'InvalidInput', /It has none/],
    [{ template: 'sized', preset: 'Huge', validate: false }, 'Failed', /preset "Huge" not found/],
    [{ template: 'sized' }, 'InvalidInput', /useParameterDefaults/],
    [{ template: 'docker', parameters: { text: 'a\r\nb' } }, 'InvalidInput', /parameterFile/],
    [{ template: 'missing' }, 'NotFound', /get template by name: Resource not found.*coder templates list/],
    [{ template: 'missing', preset: 'none' }, 'NotFound', /no template found/],
    [{ template: 'docker', org: 'other' }, 'NotFound', /"other" not found.*create\.org/],
    [{ template: 'choice' }, 'InvalidInput', /useParameterDefaults/],
    [{ template: 'bad-cloud' }, 'Failed', /terraform apply/],
    [{ template: 'slow-script' }, 'Unavailable', /ran out of time \(start_timeout\)/],
    [{ template: 'bad-build' }, 'Failed', /terraform apply/],
    [{ template: 'bad-script' }, 'Unavailable', /start_error/],
  ] as const)('leaves nothing when %j fails', { tags: 'thorough' }, async ([create, code, message]) => {
    const deployment = new StandIn();
    expect(await failure(deployment, { create })).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(workspaces(deployment)).toEqual([]);
  });

  it('leaves nothing when the agent is late', { tags: 'thorough' }, async () => {
    const deployment = new StandIn();
    deployment.hold('script');
    expect((await failure(deployment, { create: docker, readyTimeoutMs: 1 })).message).toMatch(/1 ms.*is starting/);
    expect(workspaces(deployment)).toEqual([]);
  });

  it('leaves nothing when aborted during the build', async () => {
    const deployment = new StandIn();
    const release = deployment.hold('build');
    const controller = new AbortController();
    const failing = failure(deployment, { create: docker }, { signal: controller.signal });
    await until(() => workspaces(deployment).length > 0);
    controller.abort();
    release();
    expect([(await failing).code, workspaces(deployment)]).toEqual(['Aborted', []]);
  });
});

describe.concurrent('what a deployment does', () => {
  it('fails at once, with the link, where the template needs another login', async () => {
    const deployment = new StandIn().add('dev');
    deployment.run('stop', 'dev');
    deployment.hold('login');
    const message = expect.stringContaining(
      'GitHub for its template. Visit https://coder.invalid/external-auth/github,',
    );
    for (const options of [{ create: docker }, { workspace: 'dev', ensureStarted: true }])
      expect(await failure(deployment, options)).toMatchObject({ code: 'Authentication', message });
    expect(workspaces(deployment)).toEqual(['tester.dev']);
  });

  it('builds nothing when aborted during the plan', async () => {
    const deployment = new StandIn();
    deployment.hold('plan');
    const controller = new AbortController();
    const failing = failure(deployment, { create: docker }, { signal: controller.signal });
    const [, , pid] = await until(() => deployment.calls('waiting')[0]);
    controller.abort();
    expect((await failing).code).toBe('Aborted');
    await until(async () => (await execa('ps', ['-p', `${pid}`], { reject: false })).failed);
    expect(workspaces(deployment)).toEqual([]);
  });

  it('deletes the workspace of a build that Ctrl-C has aborted', { tags: 'thorough' }, async () => {
    const deployment = new StandIn();
    const release = deployment.hold('build');
    const program = `
      const { coder } = await import(process.argv[1]);
      const controller = new AbortController();
      process.on('SIGINT', () => (controller.abort(), console.log('aborted')));
      await coder(JSON.parse(process.env.OPTIONS)).create({ signal: controller.signal });`;
    const env = { OPTIONS: JSON.stringify({ ...deployment.options, create: docker }) };
    const entry = new URL('../../index.ts', import.meta.url).href;
    const caller = execa('node', ['--input-type=module', '-e', program, entry], { env, detached: true });
    await until(() => deployment.calls('waiting').length > 0);
    process.kill(-Number(caller.pid), 'SIGINT');
    await once(caller.stdout, 'data');
    release();
    await caller;
    expect(workspaces(deployment)).toEqual([]);
  });

  it('uses a workspace whose start-up script once ran out of time', { tags: 'thorough' }, async () => {
    const deployment = new StandIn().add('dev', 'slow-script');
    await using sandbox = await unwrap(on(deployment, { workspace: 'dev', create: docker }).create());
    expect(await echo(sandbox, 'here')).toBe('here\n');
  });

  it('looks for a template in each organization', { tags: 'thorough' }, async () => {
    const deployment = new StandIn({ STAND_IN_ORGS: 'acme,labs' });
    const create = { template: 'theirs', preset: 'Small' };
    await using _sandbox = await unwrap(on(deployment, { workspace: 'dev', create }).create());
    expect(deployment.workspace('dev')?.parameters).toEqual({ cpus: '2' });
    for (const [settings, code, message] of [
      [{ template: 'common' }, 'InvalidInput', /acme and labs each.*create\.org/],
      [{ template: 'common', preset: 'none' }, 'InvalidInput', /multiple templates.*create\.org/],
      [{ template: 'missing' }, 'NotFound', /no template "missing" in acme or labs/],
    ] as const)
      expect(await failure(deployment, { create: settings })).toMatchObject({
        code,
        message: expect.stringMatching(message),
      });
  });

  it.for([
    [
      { STAND_IN_REFUSAL: 'Forbidden.\nYou don’t have permission to view this content.' },
      'PermissionDenied',
      /Forbidden/,
    ],
    [{ STAND_IN_REFUSAL: 'unexpected non-JSON response "text/html"\nBad Gateway' }, 'Unavailable', /Bad Gateway/],
    [{ STAND_IN_OLD: '1' }, 'Unsupported', /CLI is too old/],
  ] as const)('is told apart with no status code: %j', { tags: 'thorough' }, async ([env, code, message]) => {
    const error = await failure(new StandIn(env), { create: docker });
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  });
});

describe.concurrent('a mistake in the options', () => {
  it.for([
    [{ token: undefined, env: { CODER_SESSION_TOKEN: '' } }, 'Authentication', /not logged in.*`url` and `token`/],
    [{ token: 'a-stale-secret' }, 'Authentication', /signed out/],
    [{ coderBinary: '/no/such/coder' }, 'Unavailable', /ENOENT.*coderBinary/],
    [{ workspace: undefined }, 'InvalidInput', /`workspace`, `create` or both/],
    [{ workspace: '--help' }, 'InvalidInput', /1 to 32 letters/],
    [{ workspace: () => 'new' }, 'InvalidInput', /1 to 32 letters/],
  ] as const)('is named: %j', { tags: 'thorough' }, async ([options, code, message]) => {
    const deployment = new StandIn();
    const env = { ...deployment.options.env, ...('env' in options && options.env) };
    const error = await failure(deployment, { workspace: 'dev', ...options, env });
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(inspect(error, { depth: null })).not.toContain('a-stale-secret');
  });
});
