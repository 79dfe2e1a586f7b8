import { fileTrials } from './files.ts';
import { networkTrials } from './network.ts';
import { processTrials } from './processes.ts';
import { toolTrials } from './tools.ts';
import { type Trials, testedIn } from './trial.ts';

const triedByTests = {
  terminals: testedIn(
    'core/sandbox/terminal/terminals.test.ts',
    'one terminal past the limit is refused, until another ends',
  ),
  openFiles: testedIn(
    'core/machine/host/handlers/descriptors.test.ts',
    'a file past the limit is refused until another is closed',
  ),
  keyCharacters: testedIn('core/machine/host/processes/once.test.ts', 'a key and its input have limits'),
  keyedInputBytes: testedIn('core/machine/host/processes/once.test.ts', 'a key and its input have limits'),
  abandonedSetupMs: testedIn(
    'core/workspace/callers.test.ts',
    'a caller killed after %s leaves what the next open repairs',
  ),
  patchedFileBytes: testedIn('core/workspace/git-state.test.ts', 'a file too large for a patch is named'),
  savedExtrasBytes: testedIn('core/workspace/stock/extras.test.ts', 'what is past the limit is only named'),
  templateBytes: testedIn(
    'core/supervisor/copies/templates.test.ts',
    'past the size limit, the least recently used goes, but no snapshot and none in use',
  ),
  savedPatchMs: testedIn(
    'core/workspace/saved/saved.test.ts',
    'work that was read goes after 30 days, and unread work never',
  ),
  attempts: testedIn('core/runs/attempts/attempts.test.ts', 'a count past the limit, or no count, is refused'),
  projectFileBytes: testedIn('core/runs/plan/plan.test.ts', '%s is not passed over in silence'),
  agentFilesBytes: testedIn(
    'core/runs/agents/belongings.test.ts',
    'what is past the limit is named, and the rest comes',
  ),
  labels: testedIn('core/sandbox/labels.test.ts', 'labels at the limits are kept, and one past a limit is refused'),
  labelKeyCharacters: testedIn(
    'core/sandbox/labels.test.ts',
    'labels at the limits are kept, and one past a limit is refused',
  ),
  labelValueCharacters: testedIn(
    'core/sandbox/labels.test.ts',
    'labels at the limits are kept, and one past a limit is refused',
  ),
  idleStopMs: testedIn('core/sandbox/idle.test.ts', 'a time past the limit is refused'),
} satisfies Partial<Trials>;

/** A limit without a trial does not compile. */
export const trials: Trials = { ...fileTrials, ...processTrials, ...networkTrials, ...toolTrials, ...triedByTests };
