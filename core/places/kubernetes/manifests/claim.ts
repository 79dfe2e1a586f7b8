import type { PodVolume } from '../../../support/generated/types.ts';
import type { Fields } from './merge.ts';
import { type Identity, metadataOf } from './names.ts';

export const claimManifest = (identity: Identity, { storageClass, sizeMb = 10_240 }: PodVolume = {}): Fields => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: metadataOf(identity),
  spec: {
    // Only CSI drivers offer `ReadWriteOncePod`. That the pod has a fixed name does the same.
    accessModes: ['ReadWriteOnce'],
    storageClassName: storageClass,
    resources: { requests: { storage: `${sizeMb}Mi` } },
  },
});
