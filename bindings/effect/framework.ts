export type { Effect, Scope, Stream } from 'effect';
