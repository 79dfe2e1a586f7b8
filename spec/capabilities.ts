export const capabilities = {
  isolation: 'Commands and file calls cannot reach the rest of the machine.',
  detach: 'Processes can outlive their caller, and another caller can list, attach to and kill them.',
  watch: 'Changes to files arrive as events.',
  openFiles: 'A file can be held open, and read and written at any position.',
  terminals: 'A command can run in a terminal, and be typed into.',
  ports: 'A server in the sandbox can be reached from the caller.',
  reverseTunnels: 'A server on the caller’s side can be reached from the sandbox.',
  networkPolicy: 'Outbound connections can be restricted.',
  transparentNetwork: 'Programs that ignore proxy settings reach what the network policy allows too.',
  brokering: 'Credentials can be added to requests after they leave the sandbox.',
  snapshots: 'Its files can be stored as a snapshot, and copied into a fork.',
  limits: 'The memory, CPU and processes of its commands can be limited.',
} as const;

export type Capability = keyof typeof capabilities;

/** These tell how a sandbox behaves. No call needs them, so none is `Unsupported` without them. */
export const descriptiveCapabilities: readonly string[] = ['transparentNetwork'] satisfies Capability[];
