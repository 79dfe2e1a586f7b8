/** Those of this process's variables whose names pass the test. */
export const callerVariables = (keep: (name: string) => boolean): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (value !== undefined && keep(name) ? [[name, value]] : [])),
  );

export const namedVariables = (names: readonly string[] = []): Record<string, string> =>
  callerVariables((name) => names.includes(name));
