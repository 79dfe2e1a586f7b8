// What Sandbay reads of the cluster's objects to tell what is wrong with them.
import { stripVTControlCharacters } from 'node:util';
import { escapeControls } from '../../../support/escape-controls.ts';

interface Metadata {
  readonly name?: string;
  readonly uid?: string;
  readonly deletionTimestamp?: string;
}

export interface Explained {
  readonly reason?: string;
  readonly message?: string;
}

export interface ContainerStatus {
  readonly name: string;
  readonly image?: string;
  readonly state?: {
    readonly waiting?: Explained;
    readonly running?: { readonly startedAt?: string };
    readonly terminated?: Explained & { readonly exitCode?: number; readonly finishedAt?: string };
  };
}

export interface Pod {
  readonly metadata: Metadata;
  readonly status?: Explained & {
    readonly phase?: string;
    readonly nominatedNodeName?: string;
    readonly conditions?: readonly (Explained & { readonly type: string; readonly status: string })[];
    readonly containerStatuses?: readonly ContainerStatus[];
    readonly initContainerStatuses?: readonly ContainerStatus[];
  };
}

export interface Claim {
  readonly metadata: Metadata;
  readonly status?: { readonly phase?: string };
}

export interface ClusterEvent extends Explained {
  readonly involvedObject: { readonly uid?: string };
  readonly type?: string;
  readonly count?: number;
  readonly lastTimestamp?: string | null;
  readonly eventTime?: string | null;
}

const longest = 1500;

/** The cluster's words as one line with no full stop. A sandbox can have a say in them, as can a registry. */
export function quote(text: string | undefined): string {
  const line = stripVTControlCharacters(text ?? '').replace(/\s+/g, ' ');
  const trimmed = line.trim().replace(/\.$/, '');
  return escapeControls(trimmed.length > longest ? `${trimmed.slice(0, longest)}…` : trimmed);
}
