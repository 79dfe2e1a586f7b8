import type * as seen from '../trouble/objects.ts';

interface Metadata {
  readonly name: string;
  readonly uid: string;
  readonly resourceVersion: string;
  readonly deletionTimestamp?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly finalizers?: readonly string[];
  readonly ownerReferences?: readonly { readonly name: string }[];
}

export interface Pod extends seen.Pod {
  readonly kind: 'Pod';
  readonly metadata: Metadata;
}

export interface Claim extends seen.Claim {
  readonly kind: 'PersistentVolumeClaim';
  readonly metadata: Metadata;
}

export type Stored = Pod | Claim;

/** The two objects of one name, as the API server had them. */
export interface Sighting {
  readonly pod?: Pod | undefined;
  readonly claim?: Claim | undefined;
}
