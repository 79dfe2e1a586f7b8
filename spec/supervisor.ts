import Type, { type TProperties, type TSchema } from 'typebox';
import { Labels } from './labels.ts';
import { jailFields } from './native.ts';
import { notes } from './notes.ts';
import { NetworkPolicy } from './operations/network.ts';
import { Ports } from './operations/ports.ts';
import { SandboxRecord, SandboxSummary } from './provider.ts';
import { PruneEntry } from './prune.ts';
import { ResourceLimits, Usage } from './resources.ts';
import { field, type Handle, named, type Operation, optional, secret, shape } from './schema.ts';
import { copyOperations, Snapshot, snapshotOperations } from './snapshots.ts';
import { Count, Env, EnvName, Id, IdleTime, Name, Path } from './values.ts';

const Texts = Type.Array(Type.String());

export const SupervisorSettings = named(
  'SupervisorSettings',
  'The first frame that a supervisor on another machine gets.',
  shape({
    name: field(Name, 'The provider that it works for.'),
    login: field(secret(Env), 'The variables of the account’s login, which become its own.'),
    passed: field(secret(Env), 'The caller’s values for `passEnv`.'),
    directory: Type.Optional(Path),
    root: Type.Optional(Path),
    isolate: Type.Optional(Type.Boolean()),
    beatMs: optional(Count, 'The time between keepalives, on a link that has none of its own.'),
    ...jailFields,
  }),
);

const Located = named(
  'Located',
  'A sandbox as it was found. Each call names it in full, so any later supervisor can go on with it.',
  shape({ directory: field(Path, 'Its real path.'), record: SandboxRecord }),
);

const changeable = {
  ports: Ports,
  envNames: Type.Array(EnvName),
  prepared: Type.Boolean(),
};

const StoredSettings = named(
  'StoredSettings',
  'What the record of a new sandbox starts with.',
  shape({
    ...changeable,
    preparer: Type.Optional(Name),
    labels: Type.Optional(Labels),
    idleStopMs: Type.Optional(IdleTime),
    limits: Type.Optional(ResourceLimits),
  }),
);

const SettingsChange = named(
  'SettingsChange',
  'What to change in a record.',
  shape({
    ...Object.fromEntries(Object.entries(changeable).map(([name, schema]) => [name, Type.Optional(schema)])),
    kept: Type.Optional(Type.Boolean()),
    network: Type.Optional(NetworkPolicy),
    admitted: Type.Optional(Type.Array(Name)),
    ...notes,
  }),
);

const SharedTemplate = named(
  'SharedTemplate',
  'A template whose result is stored.',
  shape({
    name: Type.Optional(Name),
    identity: Name,
    caches: Type.Optional(shape({ key: Name, paths: Type.Array(Path) })),
    given: field(
      secret(Type.String()),
      'Its network and variables. No result or cache serves a template that was given others.',
    ),
  }),
);

const TemplateStep = named(
  'TemplateStep',
  'How far a start from a template has come.',
  shape({
    sandbox: Located,
    toPrepare: field(Type.Boolean(), 'The sandbox is the template’s own, and waits for the caller to prepare it.'),
  }),
);

const GatewayFacts = named(
  'GatewayFacts',
  'What a caller must know to speak to a gateway on another machine.',
  shape({
    proxies: field(secret(Env), 'That machine’s proxy variables.'),
    certificates: field(Texts, 'That machine’s extra authorities, in PEM.'),
    missingSecrets: Texts,
  }),
);

const Reached = named(
  'Reached',
  'A host that a branch now leads to.',
  shape({
    baseEnv: field(secret(Env), 'What its commands start from.'),
    gateway: optional(GatewayFacts, 'Present for a jail.'),
    canLimit: optional(Type.Boolean(), 'The sandbox has the `limits` capability.'),
  }),
);

const IsolationProblem = named(
  'IsolationProblem',
  'Why a machine cannot make a jail, or a part of one.',
  shape({ problem: Type.String(), remedy: Type.String() }),
);

const call = (description: string, input: TProperties, output?: TSchema): Operation => ({
  description,
  kind: 'call',
  input,
  output,
});

const wanted = { id: Id, settings: StoredSettings };
const ofSandbox = { sandbox: Located };
const ofClaim = { sandbox: Located, claim: field(Id, 'A random name for the claim.') };
const ofBranch = { sandbox: Located, branch: field(Count, 'The branch of the pipe to join.') };
const ofHost = { ...ofBranch, unconfined: field(Type.Boolean(), 'The host of escalated commands.') };

/** What the supervisor does for a caller on another machine. On this one, the core calls the same code directly. */
export const supervisor: Handle = {
  name: 'Supervisor',
  prefix: 'Supervisor',
  description: 'Keeps the sandboxes of one machine: their store, jails, gateways and copies.',
  properties: {},
  operations: {
    checkMachine: call(
      'Tells what stands in the way of jails and of their copies.',
      {},
      named(
        'MachineProblems',
        'What stands in the way of each part of a jail.',
        shape({
          isolation: Type.Optional(IsolationProblem),
          redirection: Type.Optional(IsolationProblem),
          limits: Type.Optional(IsolationProblem),
          copies: Type.Optional(Type.String()),
          layers: Type.Optional(IsolationProblem),
        }),
      ),
    ),
    create: call(
      'Stores a new sandbox. A repeat with the same nonce gives that one.',
      { ...wanted, nonce: Id },
      Located,
    ),
    find: call('Finds a sandbox, and mends a record that is lost.', { id: Id }, Located),
    inspect: call('Looks without starting.', { id: Id }, shape({ running: Type.Boolean(), record: SandboxRecord })),
    list: call('Lists the sandboxes.', {}, Type.Array(SandboxSummary)),
    clearLeftovers: call('Removes what belongs to no sandbox.', { ageMs: Count }, Type.Array(PruneEntry)),
    save: call('Changes a record.', { sandbox: Located, change: SettingsChange }, SandboxRecord),
    usage: call('Measures a sandbox without starting it.', ofSandbox, Usage),
    stop: call('Ends every process of a sandbox.', ofSandbox),
    destroy: call('Stops a sandbox, and removes its directory.', ofSandbox),

    reachHost: call('Starts a host if need be, and joins a branch to it.', ofHost, Reached),
    rejoinHost: call('Joins a branch to a host, and tells whether that was running.', ofHost, Type.Boolean()),
    reachGateway: call(
      'Joins a branch to a gateway.',
      { ...ofBranch, start: field(Type.Boolean(), 'Starts one if none runs.') },
      shape({ joined: Type.Boolean(), lastWords: field(Type.String(), 'What the one before it printed.') }),
    ),

    noteUse: call('Records a use, and cancels all claims on the sandbox’s removal.', ofSandbox),
    claimRemoval: call('Claims the removal of a sandbox, and gives the time since its last use.', ofClaim, Count),
    isInUse: call('Tells whether a sandbox has a caller or a process.', ofSandbox, Type.Boolean()),
    commitRemoval: call('Puts it out of reach, unless the claim was cancelled.', ofClaim, Type.Boolean()),
    releaseRemoval: call('Gives a claim up, unless it was committed.', ofClaim),

    snapshot: call('Stores a copy.', { sandbox: Located, ...copyOperations.snapshot?.input }, Snapshot),
    fork: call('Copies a sandbox.', { sandbox: Located, id: Id, envNames: Type.Array(EnvName) }, Located),
    restore: call('Stores a new sandbox with a snapshot’s files.', { ...wanted, snapshot: Id }, Located),
    startTemplate: call('Begins a start from a template.', { ...wanted, template: SharedTemplate }, TemplateStep),
    finishTemplate: call('Goes on once the caller has prepared it.', { succeeded: Type.Boolean() }, TemplateStep),
    ...snapshotOperations,
  },
};
