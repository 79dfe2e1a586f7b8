import { err, ok, ResultAsync } from 'neverthrow';
import { limits } from '../../../spec/limits.ts';
import { toSandboxError } from '../../support/errors/convert.ts';
import { attempt } from '../../support/errors/result.ts';
import { boundToolOutputOptions } from '../../support/generated/checks.ts';
import type { BoundToolOutputOptions } from '../../support/generated/types.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import { behindCheckout } from '../../workspace/checkout.ts';
import { toolPlace } from '../call.ts';
import { count } from '../output.ts';
import { head, lineCount } from './cut.ts';
import { outputStore, type Save } from './store.ts';
import { type Bounds, boundModelOutput, boundSandboxError, boundThrown, boundValue, isObject } from './values.ts';

const invalid = (path: string[], expected: string, actual: unknown): Error =>
  invalidInput('boundToolOutput', { path, expected, actual });

function storeFor(tools: object, options: BoundToolOutputOptions): Save | undefined {
  const { checkout, directory } = options;
  if (checkout && options.sandbox) throw invalid(['sandbox'], 'left out when there is a `checkout`', options.sandbox);
  if (!checkout && !options.sandbox) {
    if (directory) throw invalid(['directory'], 'given with a `sandbox` or a `checkout`', directory);
    return undefined;
  }
  const sandbox = checkout ? behindCheckout(checkout)?.session.sandbox : options.sandbox;
  const beside = Object.values(tools)
    .map((tool) => toolPlace.of(tool))
    .find((place) => place?.sandbox === sandbox);
  if (typeof sandbox?.realpath === 'function')
    return outputStore(sandbox, { ...options, root: options.root ?? beside?.root });
  throw invalid([checkout ? 'checkout' : 'sandbox'], "Sandbay's own handle", checkout ?? sandbox);
}

function boundsOf(tools: object, options: BoundToolOutputOptions): Bounds {
  const problem = boundToolOutputOptions(options);
  if (problem) throw invalidInput('boundToolOutput', problem);
  const room = { lines: options.maxLines ?? limits.toolOutputLines, bytes: options.maxBytes ?? limits.toolOutputBytes };
  const save = storeFor(tools, options);
  return {
    fits: (text) => head(text, room) === text,
    async bound(text) {
      const kept = head(text, room);
      if (kept === text) return text;
      const size = `${count(lineCount(text), 'line')}, ${count(Buffer.byteLength(text), 'byte')}`;
      const where = save
        ? await attempt(() => save(text)).match(
            (path) => ` All of it is in ${path}. Search that file, or read it a few lines at a time.`,
            (error) => ` The rest could not be saved: ${error.message}`,
          )
        : '';
      return `${kept}${kept.endsWith('\n') ? '' : '\n'}\n[The output was cut here. It has ${size}.${where}]`;
    },
  };
}

const isStream = (value: unknown): value is AsyncIterable<unknown> => isObject(value) && Symbol.asyncIterator in value;

/** Answers as the tool does: with a Result, a stream of results, or a promise. */
function boundAnswer(execute: () => unknown, bounds: Bounds, cut: (value: unknown) => Promise<unknown>): unknown {
  const rethrow = async (error: unknown): Promise<never> => {
    throw await boundThrown(error, bounds.bound);
  };
  async function* stream(values: AsyncIterable<unknown>): AsyncGenerator<unknown> {
    try {
      for await (const value of values) yield await cut(value);
    } catch (error) {
      await rethrow(error);
    }
  }
  let answer: unknown;
  try {
    answer = execute();
  } catch (error) {
    return rethrow(error);
  }
  if (answer instanceof ResultAsync) {
    return new ResultAsync(
      Promise.resolve(answer).then(async (result) =>
        result.isOk()
          ? ok(await cut(result.value))
          : err(await boundSandboxError(toSandboxError(result.error), bounds.bound)),
      ),
    );
  }
  return isStream(answer) ? stream(answer) : Promise.resolve(answer).then(cut, rethrow);
}

function boundTool(tool: unknown, key: string, bounds: Bounds): object {
  if (!isObject(tool)) throw invalid(['tools', key], 'a tool, in a list or a record of tools', tool);
  const { execute, toModelOutput, outputSchema } = tool;
  // The client or the model's provider runs it.
  if (typeof execute !== 'function') return tool;
  const converts = typeof toModelOutput === 'function';
  const cut = async (value: unknown): Promise<unknown> =>
    converts ? value : boundValue(value, bounds, outputSchema !== undefined);
  return Object.assign(Object.create(Object.getPrototypeOf(tool)), tool, {
    execute: (...args: unknown[]) => boundAnswer(() => execute.apply(tool, args), bounds, cut),
    ...(converts && {
      toModelOutput: async (...args: unknown[]) => boundModelOutput(await toModelOutput.apply(tool, args), bounds),
    }),
  });
}

/**
 * The same tools, with long results and errors cut. It takes a list or a record of Sandbay's, the AI SDK's or
 * TanStack's tools. Since those fail in different ways, it throws `InvalidInput` for a bad option at once.
 */
export function boundToolOutput<Tools extends readonly object[] | Readonly<Record<string, object>>>(
  tools: Tools,
  options?: BoundToolOutputOptions,
): Tools;
export function boundToolOutput(tools: object, options: BoundToolOutputOptions = {}): object {
  if (!isObject(tools)) throw invalid(['tools'], 'a list or a record of tools', tools);
  const bounds = boundsOf(tools, options);
  const entries = Object.entries(tools).map(([key, tool]) => [key, boundTool(tool, key, bounds)] as const);
  return Array.isArray(tools) ? entries.map(([, tool]) => tool) : Object.fromEntries(entries);
}
