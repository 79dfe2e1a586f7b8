import { attempt, type Fallible } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CoderCreateSettings } from '../../support/generated/types.ts';
import { type Cli, parseRows } from './cli.ts';

interface PresetRow {
  readonly TemplatePreset: { readonly Name: string; readonly Default: boolean };
}

// The `=` keeps a value that starts with a hyphen from being read as a flag.
const flag = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [`--${name}=${value}`]);

const templateFlags = (settings: CoderCreateSettings): string[] => [
  ...flag('template-version', settings.templateVersion),
  ...flag('org', settings.org),
];

/** Coder reads each of these flags as a line of CSV. */
const parameterFlags = (name: string, parameters: CoderCreateSettings['parameters'] = {}): string[] =>
  Object.entries(parameters).flatMap(([key, value]) => {
    const pair = `${key}=${Array.isArray(value) ? JSON.stringify(value) : value}`;
    if (pair.includes('\r\n')) {
      const message = `Coder would drop the carriage returns of the parameter "${key}". Put it in \`parameterFile\`.`;
      throw new SandboxError('InvalidInput', message);
    }
    return flag(name, `"${pair.replaceAll('"', '""')}"`);
  });

/** `create` finds a template in any of the user's organizations, but this command must be told which. */
async function presetsOf(
  cli: Cli,
  settings: CoderCreateSettings,
  signal: AbortSignal | undefined,
): Promise<PresetRow[]> {
  // `create` reads this variable, and this command does not.
  const { template, templateVersion = cli.env.CODER_TEMPLATE_VERSION || undefined } = settings;
  const ask = (org: string | undefined): Fallible<PresetRow[]> => {
    const args = ['templates', 'presets', 'list', template, ...templateFlags({ template, templateVersion, org })];
    return attempt(async () => parseRows<PresetRow>(await cli.query([...args, '--output=json'], signal)));
  };
  const first = await ask(settings.org);
  if (first.isOk()) return first.value;
  const orgs = /Choose from: ([\w, -]+)/.exec(first.error.message)?.[1]?.split(', ');
  if (orgs === undefined) throw first.error;
  const found = new Map<string, PresetRow[]>();
  for (const org of orgs) {
    const answer = await ask(org);
    if (answer.isOk()) found.set(org, answer.value);
    else if (answer.error.code !== 'NotFound') throw answer.error;
  }
  const [only, ...others] = found.values();
  if (only === undefined) {
    const version = templateVersion === undefined ? '' : ` with a version "${templateVersion}"`;
    const message = `There is no template "${template}"${version} in ${orgs.join(' or ')}. See \`coder templates list\`.`;
    throw new SandboxError('NotFound', message);
  }
  if (others.length === 0) return only;
  const message = `The organizations ${[...found.keys()].join(' and ')} each have a template "${template}". Set \`create.org\`.`;
  throw new SandboxError('InvalidInput', message, { details: { field: 'create.org' } });
}

async function choosePreset(
  cli: Cli,
  settings: CoderCreateSettings,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const { template, preset, validate = true } = settings;
  if (preset !== undefined && (!validate || preset.toLowerCase() === 'none')) return preset;
  const presets = (await presetsOf(cli, settings, signal)).map((row) => row.TemplatePreset);
  // Where there are presets and none is the default, Coder would ask.
  if (preset === undefined) return presets.length === 0 || presets.some((one) => one.Default) ? undefined : 'none';
  if (presets.some((one) => one.Name === preset)) return preset;
  const choices = presets.map((one) => JSON.stringify(one.Name)).join(', ') || 'none';
  const message = `The template "${template}" has no preset "${preset}". It has ${choices}.`;
  throw new SandboxError('InvalidInput', message, { details: { field: 'create.preset' } });
}

/** The flags of `coder create`, once the preset is known to exist. */
export const createFlags = async (
  cli: Cli,
  settings: CoderCreateSettings,
  signal: AbortSignal | undefined,
): Promise<string[]> => [
  ...flag('template', settings.template),
  ...templateFlags(settings),
  ...parameterFlags('parameter', settings.parameters),
  ...parameterFlags('ephemeral-parameter', settings.ephemeralParameters),
  ...flag('rich-parameter-file', settings.parameterFile),
  ...(settings.useParameterDefaults ? ['--use-parameter-defaults'] : []),
  ...flag('stop-after', settings.stopAfter),
  ...flag('automatic-updates', settings.automaticUpdates),
  ...flag('preset', await choosePreset(cli, settings, signal)),
];
