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

async function choosePreset(
  cli: Cli,
  settings: CoderCreateSettings,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const { template, preset, validate = true } = settings;
  if (preset !== undefined && (!validate || preset.toLowerCase() === 'none')) return preset;
  const args = ['templates', 'presets', 'list', template, '--output=json', ...templateFlags(settings)];
  const presets = parseRows<PresetRow>(await cli.query(args, signal)).map((row) => row.TemplatePreset);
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
