export const gatewayLimits = {
  /** Connections from the sandbox at once. */
  connections: 1024,
  /** The head of one request or response. */
  headerBytes: 64 * 1024,
  /** Requests sent ahead on one connection, before their answers. */
  pipelinedRequests: 64,
  /** For a client to say where it goes, and for each step of connecting onward. */
  handshakeMs: 30_000,
  /** Between the HTTP requests of one connection. A tunnel or a response may be silent for any time. */
  idleMs: 120_000,
  /** For the regular expressions of one rule, on one request. */
  regexMs: 500,
  /** Hosts whose certificate is kept for the next connection. */
  certificates: 256,
} as const;
