import { isRemoteUrl } from '../../core/git/remote.ts';
import { gitRepository, hostRepository, type WorkspaceSource, workingTree } from '../../core/index.ts';
import type { Arguments } from './arguments.ts';
import { usageError } from './flags.ts';

export function sourceFrom(args: Arguments): WorkspaceSource {
  const [repo, ref] = [args.value('repo') ?? '.', args.value('ref')];
  const lfs = args.has('lfs-pointers') ? 'pointers' : 'refuse';
  if (!args.has('dirty')) {
    if (args.has('include')) throw usageError('--include copies files from your working tree. Add --dirty.');
    return isRemoteUrl(repo) ? gitRepository({ url: repo, ref, lfs }) : hostRepository({ path: repo, ref, lfs });
  }
  if (ref) throw usageError('--dirty starts from your files as they are, so it cannot go with --ref. Drop one.');
  if (isRemoteUrl(repo)) throw usageError('--dirty needs a folder, but --repo is a URL. Drop one.');
  return workingTree({ path: repo, include: args.all('include'), lfs });
}
