import { withVariables } from '../../../machine/shell/quote.ts';
import { managers } from '../../../supervisor/toolchains/managers.ts';
import again from './again.sh.ts';
import logIn from './login.sh.ts';
import prelude from './prelude.sh.ts';
import programs from './programs.sh.ts';
import survey from './survey.sh.ts';
import variables from './variables.sh.ts';
import watch from './watch.sh.ts';

// These print lines of `<cue> <kind> <text>`, among whatever a login prints.

const program = (script: string, report: string, more: Record<string, string> = {}): string =>
  withVariables(
    {
      sandbay_report: `${report}echo "$SANDBAY_CUE done yes"`,
      sandbay_managers: managers.map(({ variable, usual }) => `${variable}=${usual}`).join(' '),
      ...more,
    },
    script,
  );

/** The link's own variables, with the assignments on stdin on top. */
export const withoutLogin = program(`${survey}eval "$(cat)"; eval "$SANDBAY_REPORT"`, variables + programs);

export const login = program(survey + logIn, variables + programs, { sandbay_watch: watch, sandbay_again: '' });

export const interactiveLogin = program(prelude + logIn, variables, { sandbay_watch: watch, sandbay_again: again });
