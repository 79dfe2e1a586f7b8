import type { Capability } from '../../spec/capabilities.ts';
import type { OperationModel } from '../model.ts';

// A mapping is data. Wherever it names a function, that is an adapter or a mirror of the same binding,
// or an export of one of its `modules`.

/** Where one of the framework's parameters or options goes: to a field of the input, or nowhere. */
export type Destination = string | { to: string; via: string } | { ignored: string };

/** A member that is one operation. */
export interface CallRow {
  call: string;
  /** A function that makes the call and gives its Result. It gets the handle, the input and the adapter's context. */
  through?: string;
  /** The other operations that `through` calls, as `Handle.operation`. */
  uses?: string[];
  /** By the framework's names: `path` for a parameter, `options.cwd` for a field of one. */
  input?: Record<string, Destination>;
  /** Fields that always have the same value. */
  fixed?: Record<string, unknown>;
  /** Converts the operation's output: with a function, to some of its fields, or to the value of one. */
  output?: string | { pick: string[] } | { field: string };
  /** Takes the place of the binding's `run`. */
  run?: string;
  /** The member exists only where the sandbox has this capability. */
  when?: Capability;
}

/** A member that a function makes from the handle. */
export interface HandwrittenRow {
  handwritten: string;
  /** The framework's parameters and options that it takes care of. */
  handles?: string[];
  /** The operations that it calls, as `Handle.operation`. */
  uses?: string[];
  /** The member exists only where the sandbox has this capability. */
  when?: Capability;
  /** Make it anew at each read. */
  live?: boolean;
}

export type Row =
  CallRow | HandwrittenRow | { property: string; via?: string } | { constant: unknown } | { unsupported: string };

/** A function from one of our handles to one of the framework's interfaces. */
export interface Adapter {
  /** The spec's name of the handle. */
  from: string;
  /** A type that the binding's `framework` module exports, or one of its `modules`. */
  to: string;
  /** The type of a second parameter, which handwritten members get if they declare it. */
  context?: string;
  /** An adapter whose members this one starts from. */
  extends?: string;
  /** Takes the place of the binding's `run`. */
  run?: string;
  members: Record<string, Row>;
}

/**
 * Copies of our own handles, with every operation in the framework's idiom. They need no rows.
 * In a lazy binding they take no `signal`, and one without input is a property.
 */
export interface Mirrors {
  /** The name of each handle's copy. */
  names: Record<string, string>;
  /** The copies that give the original as `handle`. */
  withHandle?: string[];
  /** The return type of an operation, given that of its output. `id` is `Handle.operation`. */
  returns(output: string, operation: OperationModel, id: string): string;
  /** Takes the place of the binding's `run`. */
  run?(operation: OperationModel): string;
  /** The generic type that a stream property becomes, and the function that converts it. */
  streams?: { type: string; via: string };
  /** Operations that the copies leave to handwritten code, as `Handle.operation`. */
  handwritten?: string[];
  /** Operations that are a value, and also a function of their input. `via` makes the one from the other. */
  both?: { ids: string[]; via: string };
}

export interface Binding {
  /** Its folder in bindings/. */
  name: string;
  /** The module that exports the framework's types. */
  framework: string;
  /** Handwritten modules, relative to the binding's folder. */
  modules: string[];
  /** Turns a call that gives a Result into the framework's idiom. */
  run: string;
  /**
   * The framework starts and interrupts calls itself. `run` then gets the member's name,
   * `(signal) => call`, and the member's first argument if it has one.
   */
  lazy?: boolean;
  adapters?: Record<string, Adapter>;
  mirrors?: Mirrors;
  /** What the framework has no place for, by reason: `Handle.operation`, a whole `Handle`, or a capability. */
  unused?: Record<string, string[]>;
}

/** A share of a large mapping, kept beside the code that it names. */
export type BindingPart = Pick<Binding, 'modules' | 'adapters'>;
