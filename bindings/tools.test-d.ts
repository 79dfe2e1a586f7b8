// Checked by the compiler, and never run.
import { type AnyTextAdapter, chat } from '@tanstack/ai';
import { generateText } from 'ai';
import { Effect } from 'effect';
import { LanguageModel } from 'effect/ai';
import type { Checkout, Provider, Sandbox } from '../core/kit.ts';
import * as aiSdk from './ai-sdk/index.ts';
import { toToolkit } from './effect/index.ts';
import * as tanstack from './tanstack/index.ts';

declare const provider: Provider;
declare const sandbox: Sandbox;
declare const checkout: Checkout;
declare const adapter: AnyTextAdapter;

const { staticToolCalls } = await generateText({ model: '', prompt: '', tools: aiSdk.toTools({ checkout }) });
for (const call of staticToolCalls) if (call.toolName === 'bash') call.input.command satisfies string;
// @ts-expect-error Only a checkout has changes.
aiSdk.toTools({ sandbox }).changes;

// A session fits the app's own `ai`, which may be newer than the harness's.
const session = await aiSdk.toHarnessProvider(provider).createSession();
await generateText({ model: '', prompt: '', experimental_sandbox: session });
await generateText({ model: '', prompt: '', experimental_sandbox: session.restricted() });

const tools = tanstack.toTools({ checkout });
chat({ adapter, messages: [], tools });
// @ts-expect-error The input is that of `bash`.
for (const tool of tools) if (tool.name === 'bash') tool.execute?.({ path: '' });

const { toolkit, layer } = toToolkit({ checkout });
const response = Effect.provide(LanguageModel.generateText({ prompt: '', toolkit }), layer);
response satisfies Effect.Effect<unknown, unknown, LanguageModel.LanguageModel>;
Effect.map(response, ({ toolCalls }) => toolCalls.map((call) => call.name satisfies keyof typeof toolkit.tools));
toolkit.tools.bash.parametersSchema.Type.command satisfies string;
// @ts-expect-error Only a checkout has changes.
toToolkit({ sandbox }).toolkit.tools.changes;
