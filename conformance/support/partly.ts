/** A case needs something that a framework has no way to say. It is skipped, with this message. */
export class Inexpressible extends Error {
  constructor(what: string) {
    super(`It needs ${what}, which is not offered.`);
  }
}

/** A handle or a result with only the members that a framework has. Reading another skips the case. */
export function partly<T extends object>(name: string, members: Partial<T>): T {
  return new Proxy<T>(Object.create(Object.prototype, Object.getOwnPropertyDescriptors(members)), {
    get(target, key) {
      // Promises look for `then` on whatever passes through them.
      if (key in target || typeof key === 'symbol' || key === 'then') return Reflect.get(target, key);
      throw new Inexpressible(`${name}.${key}`);
    },
  });
}

/** Those of `keys` that can be read. It throws if none can, since comparing nothing would prove nothing. */
export function toldOf(value: object, keys: readonly string[]): string[] {
  const untold: Inexpressible[] = [];
  const told = keys.filter((key) => {
    try {
      Reflect.get(value, key);
      return true;
    } catch (error) {
      if (!(error instanceof Inexpressible)) throw error;
      untold.push(error);
      return false;
    }
  });
  if (told.length === 0 && untold[0]) throw untold[0];
  return told;
}
