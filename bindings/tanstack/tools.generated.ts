// Generated from spec/tools.ts by `npm run generate`. Do not edit.

import { toolDefinitions, type Toolset, type types } from '../../core/kit.ts';
import { type CodingTool, define } from './tool.ts';

export type SandboxTools = {
  read_file: CodingTool<'read_file', types.ReadFileToolInput>;
  write_file: CodingTool<'write_file', types.WriteFileToolInput>;
  edit_file: CodingTool<'edit_file', types.EditFileToolInput>;
  patch: CodingTool<'patch', types.PatchToolInput>;
  list_files: CodingTool<'list_files', types.ListFilesToolInput>;
  grep: CodingTool<'grep', types.GrepToolInput>;
  bash: CodingTool<'bash', types.BashToolInput>;
  bash_output: CodingTool<'bash_output', types.BashOutputToolInput>;
  bash_kill: CodingTool<'bash_kill', types.BashKillToolInput>;
};

export const sandboxTools = (tools: Toolset): SandboxTools => ({
  read_file: define(tools, 'read_file', toolDefinitions.readFile.check),
  write_file: define(tools, 'write_file', toolDefinitions.writeFile.check),
  edit_file: define(tools, 'edit_file', toolDefinitions.editFile.check),
  patch: define(tools, 'patch', toolDefinitions.patch.check),
  list_files: define(tools, 'list_files', toolDefinitions.listFiles.check),
  grep: define(tools, 'grep', toolDefinitions.grep.check),
  bash: define(tools, 'bash', toolDefinitions.bash.check),
  bash_output: define(tools, 'bash_output', toolDefinitions.bashOutput.check),
  bash_kill: define(tools, 'bash_kill', toolDefinitions.bashKill.check),
});

export type CheckoutTools = {
  read_file: CodingTool<'read_file', types.ReadFileToolInput>;
  write_file: CodingTool<'write_file', types.WriteFileToolInput>;
  edit_file: CodingTool<'edit_file', types.EditFileToolInput>;
  patch: CodingTool<'patch', types.PatchToolInput>;
  list_files: CodingTool<'list_files', types.ListFilesToolInput>;
  grep: CodingTool<'grep', types.GrepToolInput>;
  bash: CodingTool<'bash', types.BashToolInput>;
  bash_output: CodingTool<'bash_output', types.BashOutputToolInput>;
  bash_kill: CodingTool<'bash_kill', types.BashKillToolInput>;
  changes: CodingTool<'changes', types.ChangesToolInput>;
};

export const checkoutTools = (tools: Toolset): CheckoutTools => ({
  read_file: define(tools, 'read_file', toolDefinitions.readFile.check),
  write_file: define(tools, 'write_file', toolDefinitions.writeFile.check),
  edit_file: define(tools, 'edit_file', toolDefinitions.editFile.check),
  patch: define(tools, 'patch', toolDefinitions.patch.check),
  list_files: define(tools, 'list_files', toolDefinitions.listFiles.check),
  grep: define(tools, 'grep', toolDefinitions.grep.check),
  bash: define(tools, 'bash', toolDefinitions.bash.check),
  bash_output: define(tools, 'bash_output', toolDefinitions.bashOutput.check),
  bash_kill: define(tools, 'bash_kill', toolDefinitions.bashKill.check),
  changes: define(tools, 'changes', toolDefinitions.changes.check),
});
