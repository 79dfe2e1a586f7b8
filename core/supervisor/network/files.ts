import { join } from 'node:path';
import { HostSocket } from '../../machine/host/start/socket.ts';

export const sharedNames = {
  socket: 'gateway.sock',
  allRoots: 'ca-bundle.pem',
  extraRoots: 'ca-extra.pem',
  javaRoots: 'ca-bundle.jks',
} as const;

/** Where a sandbox's gateway keeps its things: beside the host's socket, so that `stop` removes them. */
export class GatewayFiles {
  /** Where callers find the one gateway. */
  readonly control: HostSocket;
  /** The only part that the jail sees, read-only. */
  readonly shared: string;
  readonly authority: string;
  /** Lists the trust stores that the jail's own stands in for. */
  readonly javaStores: string;
  /** What a gateway that exits for idleness leaves to the next. */
  readonly denials: string;

  constructor(token: string) {
    this.control = new HostSocket(join(token, 'gateway'));
    this.shared = join(this.control.directory, 'shared');
    this.authority = join(this.control.directory, 'authority.json');
    this.javaStores = join(this.control.directory, 'java-stores');
    this.denials = join(this.control.directory, 'denials.json');
  }
}
