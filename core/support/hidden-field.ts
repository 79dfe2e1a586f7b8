/** A field of a handle that its public type leaves out, and that neither JSON nor `console.log` opens. */
export interface HiddenField<Value> {
  attach<Handle extends object>(handle: Handle, value: Value): Handle;
  /** Also reads it from a spread or a proxy of the handle. */
  of(handle: object | undefined): Value | undefined;
  /** For callers that would go around a wrapper, and so must not take one for the handle. */
  ofOriginal(handle: object | undefined): Value | undefined;
}

export function hiddenField<Value>(): HiddenField<Value> {
  const key = Symbol('sandbay');
  type Holder = { readonly [key]?: () => { readonly handle: object; readonly value: Value } } | undefined;
  return {
    attach: (handle, value) => Object.assign(handle, { [key]: () => ({ handle, value }) }),
    of: (holder: Holder) => holder?.[key]?.().value,
    ofOriginal: (holder: Holder) => {
      const field = holder?.[key]?.();
      return field?.handle === holder ? field?.value : undefined;
    },
  };
}
