import { frameworkDetails } from '../../spec/details/frameworks.ts';
import { details } from '../../spec/details/index.ts';
import { commonErrors, errors } from '../../spec/errors.ts';
import { hostGroups } from '../../spec/host-groups.ts';
import { limitDescriptions, limits } from '../../spec/limits.ts';
import {
  fieldsOf,
  type HandleModel,
  type Model,
  namedSchemas,
  type OperationModel,
  publicSchemas,
  type Schema,
  type ToolModel,
} from '../model.ts';
import { code, codes, table } from './markdown.ts';
import { typeBody, typeText } from './type-text.ts';

const fieldTable = (schema: Schema): string =>
  table(
    ['Field', 'Type', 'Meaning'],
    fieldsOf(schema)
      .filter((member) => member.schema.native !== 'signal')
      .map(({ name, schema: member, required }) => [
        code(required ? name : `${name}?`),
        code(typeText(member).replaceAll('readonly ', '')),
        member.description ?? '',
      ]),
  );

const operationSection = (handle: HandleModel, operation: OperationModel): string[] => [
  `### ${handle.name}.${operation.name}`,
  operation.description,
  fieldTable(operation.input),
  [
    operation.exactlyOne && `Takes exactly one of ${codes(operation.exactlyOne)}.`,
    operation.output && `Returns ${code(typeText(operation.output))}.`,
    operation.capability && `Needs the ${code(operation.capability)} capability.`,
    operation.errors && `Errors: ${codes(operation.errors)}.`,
  ]
    .filter(Boolean)
    .join(' '),
];

const handleSection = (handle: HandleModel): string[] => [
  `## ${handle.name}`,
  handle.description,
  fieldTable(handle.properties),
  handle.dispose ? `With \`await using\`: ${handle.dispose}` : '',
  ...handle.operations.flatMap((operation) => operationSection(handle, operation)),
];

const toolSection = ({ name, description, effect, input }: ToolModel): string[] => [
  `### ${name}`,
  description.includes('\n') ? `\`\`\`text\n${description}\n\`\`\`` : description,
  fieldTable(input),
  effect === 'readOnly' ? 'Marked as read-only.' : 'Marked as destructive.',
];

const dataSection = (schema: Schema): string[] => [
  `### ${schema.title}`,
  schema.summary ?? '',
  schema.properties ? fieldTable(schema) : code(typeBody(schema)),
];

const planTable = (plan: Schema): string =>
  table(
    ['Key', 'Flag', 'Type', 'Meaning'],
    fieldsOf(plan).map(({ name, schema }) => [
      code(name),
      code(`--${schema.flag} ${schema.value ?? ''}`.trim()),
      code(typeText(schema).replaceAll('readonly ', '')),
      schema.description ?? '',
    ]),
  );

const dayMs = 86_400_000;

function limitValue(name: string, value: number): string {
  if (name.endsWith('Bytes') && value % 1024 !== 0) return `${value.toLocaleString('en')} bytes`;
  if (name.endsWith('Bytes')) return value < 2 ** 20 ? `${value / 1024} KiB` : `${value / 2 ** 20} MiB`;
  if (name.endsWith('Ms') && value >= dayMs) return `${value / dayMs} days`;
  if (name.endsWith('Ms')) return value < 60_000 ? `${value / 1000} s` : `${value / 60_000} min`;
  return value.toLocaleString('en');
}

const list = (lines: readonly string[]): string => lines.map((line) => `- ${line}`).join('\n');

/** Ends each section that has details with the list of them. */
function withDetails(blocks: string[]): string[] {
  const result = [...blocks];
  for (const [heading, lines] of Object.entries(details)) {
    const start = result.indexOf(`### ${heading}`);
    if (start < 0) throw new Error(`spec/details/ names "${heading}", which is no heading of the reference.`);
    const next = result.findIndex((block, index) => index > start && block.startsWith('#'));
    result.splice(next < 0 ? result.length : next, 0, list(lines));
  }
  return result;
}

export function emitReference(model: Model, command: readonly string[]): string {
  const options = model.constructors.map((entry) => entry.options.title);
  const data = [...publicSchemas(model).values()].filter(
    (schema) => schema.summary !== undefined && !options.includes(schema.title),
  );
  const descriptions: Record<string, string> = limitDescriptions;
  const blocks = [
    '<!-- Generated from spec/ and the command’s help by `npm run generate`. Do not edit. -->',
    '# Reference',
    `Every operation takes one object, which may hold a \`signal\`, and returns a \`ResultAsync\` whose error is a \`SandboxError\`. Any of them can fail with ${codes(commonErrors)}; each lists its other codes.`,
    '## Constructors',
    'They do no I/O. Bad options come back as `InvalidInput` from the first call on what they made.',
    ...model.constructors.flatMap((entry) => [`### ${entry.name}`, entry.description, fieldTable(entry.options)]),
    ...model.handles.flatMap(handleSection),
    '## Tools',
    'What `codingTools` offers, in the words that the model reads.',
    ...model.tools.flatMap(toolSection),
    ...command,
    '## The run plan',
    model.plan.summary ?? '',
    planTable(model.plan),
    ...[...namedSchemas(Object.values(model.plan.properties ?? {})).values()].toReversed().flatMap(dataSection),
    '## Frameworks',
    'These are the details of the bindings for the [AI SDK](ai-sdk.md), [TanStack AI](tanstack.md) and [Effect](effect.md).',
    ...Object.entries(frameworkDetails).flatMap(([heading, lines]) => [`### ${heading}`, list(lines)]),
    '## Data',
    ...data.flatMap(dataSection),
    '## Events',
    ...[model.event, ...(model.event.anyOf ?? [])].flatMap(dataSection),
    '## Errors',
    table(
      ['Code', 'Retryable', 'Meaning'],
      Object.entries(errors).map(([name, error]) => [code(name), error.retryable ? 'yes' : 'no', error.description]),
    ),
    '## Host groups',
    table(
      ['Group', 'Serves', 'Admits'],
      Object.entries(hostGroups).map(([name, { description, hosts }]) => [code(name), description, codes(hosts)]),
    ),
    '## Limits',
    table(
      ['Limit', 'Applies to'],
      Object.entries(limits).map(([name, value]) => [limitValue(name, value), descriptions[name] ?? '']),
    ),
    '## Stored formats',
    ...model.stored.flatMap(dataSection),
  ];
  return `${withDetails(blocks.filter(Boolean)).join('\n\n')}\n`;
}
