// Clusters hold objects under these names and labels, so none of them may ever change.
import { hash } from 'node:crypto';
import type { Labels } from '../../../support/generated/types.ts';

export const containerName = 'sandbox';

/** Where the sandbox's volume is in its pod. */
export const volumePath = '/sandbay';

export const nonceLabel = 'sandbay/nonce';

/** UTF-16, since UTF-8 would give every lone surrogate the same bytes. */
const digest = (text: string, digits: number): string => hash('sha256', Buffer.from(text, 'utf16le')).slice(0, digits);

/** Of a sandbox's pod and of its claim. It fits a host name, and the digest keeps `a_b`, `a-b` and `A-b` apart. */
export function nameOf(id: string): string {
  const words = id.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return `sandbay-${words.join('-').slice(0, 34).replace(/-$/, '')}-${digest(id, 20)}`;
}

/** What Kubernetes takes as a label's value, except what could pass for a digest. */
const plain = /^(?!sha256-)(?:[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?)?$/;

const labelValue = (text: string): string => (plain.test(text) ? text : `sha256-${digest(text, 56)}`);

const selectable = (labels: Labels = {}): Record<string, string> => ({
  'app.kubernetes.io/managed-by': 'sandbay',
  ...Object.fromEntries(Object.entries(labels).map(([key, value]) => [`labels.sandbay/${key}`, labelValue(value)])),
});

/** Selects Sandbay's objects that have all of these labels. */
export const selectorFor = (labels?: Labels): string =>
  Object.entries(selectable(labels))
    .map(([key, value]) => `${key}=${value}`)
    .join(',');

export interface Identity {
  readonly id: string;
  readonly nonce: string;
  readonly labels?: Labels | undefined;
  readonly annotations?: Readonly<Record<string, string>> | undefined;
}

export const metadataOf = ({ id, nonce, labels, annotations }: Identity) => ({
  name: nameOf(id),
  labels: { ...selectable(labels), 'sandbay/id': labelValue(id), [nonceLabel]: labelValue(nonce) },
  annotations: { ...annotations },
});
