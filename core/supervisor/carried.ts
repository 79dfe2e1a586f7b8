/** A program as the build leaves it. */
export interface Bundle {
  readonly hash: string;
  readonly source: string;
}

/**
 * The supervisor's one file, with the programs that it starts. It is put together when a machine needs it, so that
 * the package holds each program once.
 */
export const supervisorFile = (source: string, host: Bundle, gateway: Bundle): string => {
  const carried = [host, gateway].map(({ hash, source }) => ({ hash, source }));
  return `const [carriedHost, carriedGateway] = ${JSON.stringify(carried)};\n${source}`;
};
