import { markerPrefix } from '../../../machine/host/processes/tree.ts';
import type { Tool } from '../../../machine/shell/channel/runner.ts';
import { withVariables } from '../../../machine/shell/quote.ts';
import { draftPrefix, spareName } from '../../../supervisor/store/record.ts';
import type { Line } from '../line.ts';
import { runRepeatable } from '../scripts.ts';

/** Gives a script the names that scripts/prelude.sh asks for. */
export const withNames = (script: string): string =>
  withVariables({ spare_name: spareName, draft_prefix: draftPrefix, marker_prefix: markerPrefix }, script);

export const runInStore = (line: Line, tool: Tool): Promise<string> =>
  runRepeatable(line, { ...tool, script: withNames(tool.script) });
