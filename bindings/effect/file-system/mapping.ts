import type { BindingPart } from '../../../codegen/bindings/mapping.ts';

const path = { path: 'path' };
const mode = { to: 'mode', via: 'toPermissions' };
const copied = { fromPath: 'from', toPath: 'to' };
const linked = { fromPath: 'target', toPath: 'path' };
const temporaryDirectory = { 'options.directory': 'directory', 'options.prefix': 'prefix' };
const temporaryFile = { ...temporaryDirectory, 'options.suffix': 'suffix' };
const position = { 'options.position': { to: 'offset', via: 'toPosition' } };
const written = ['path', 'options.flag', 'options.mode'];

export const fileSystemPart: BindingPart = {
  modules: ['./file-system/values.ts', './file-system/files.ts', './file-system/streams.ts'],
  adapters: {
    toFileSystemMembers: {
      from: 'Sandbox',
      context: 'WrapFile',
      to: 'FileSystemMembers',
      run: 'runOnPath',
      members: {
        access: {
          call: 'checkAccess',
          input: {
            ...path,
            'options.ok': { ignored: 'The path must always exist.' },
            'options.readable': 'read',
            'options.writable': 'write',
          },
        },
        chmod: { call: 'setAttributes', input: { ...path, mode } },
        chown: {
          call: 'setAttributes',
          input: { ...path, uid: { to: 'uid', via: 'toOwner' }, gid: { to: 'gid', via: 'toOwner' } },
        },
        copy: {
          call: 'copy',
          input: {
            ...copied,
            'options.overwrite': { to: 'overwrite', via: 'isSet' },
            'options.preserveTimestamps': 'preserveTimestamps',
          },
          fixed: { recursive: true },
        },
        copyFile: { call: 'copy', input: copied },
        link: { call: 'hardLink', input: linked },
        lstat: { call: 'stat', input: path, fixed: { follow: false }, output: 'toInfo' },
        makeDirectory: {
          call: 'makeDirectory',
          input: { ...path, 'options.recursive': 'recursive', 'options.mode': mode },
        },
        makeTempDirectory: { call: 'makeTemporary', input: temporaryDirectory },
        makeTempDirectoryScoped: { handwritten: 'scopedTemporaryDirectory', handles: Object.keys(temporaryDirectory) },
        makeTempFile: { call: 'makeTemporary', input: temporaryFile, fixed: { file: true } },
        makeTempFileScoped: { handwritten: 'scopedTemporaryFile', handles: Object.keys(temporaryFile) },
        open: {
          handwritten: 'openScoped',
          handles: [...written, 'options.noFollow'],
          uses: ['Sandbox.openFile', 'SandboxFile.close'],
        },
        readDirectory: {
          call: 'listDirectory',
          input: { ...path, 'options.recursive': 'recursive' },
          fixed: { follow: true },
          output: 'toNames',
        },
        readDirectoryEntries: { call: 'listDirectory', input: path, output: 'toEntries' },
        readFile: { call: 'readFile', input: path },
        readLink: { call: 'readLink', input: path },
        realPath: { call: 'realpath', input: path },
        remove: {
          call: 'remove',
          input: { ...path, 'options.recursive': 'recursive', 'options.force': 'force' },
          fixed: { emptyDirectory: true },
        },
        rename: { call: 'rename', input: { oldPath: 'from', newPath: 'to' } },
        sink: { handwritten: 'fileSink', handles: written },
        stat: { call: 'stat', input: path, output: 'toInfo' },
        stream: {
          handwritten: 'fileStream',
          handles: ['path', 'options.offset', 'options.bytesToRead', 'options.chunkSize'],
          uses: ['Sandbox.readStream'],
        },
        symlink: { call: 'symlink', input: linked },
        truncate: { call: 'setAttributes', input: { ...path, length: { to: 'size', via: 'toLength' } } },
        utimes: {
          call: 'setAttributes',
          input: { ...path, atime: { to: 'atimeMs', via: 'toEpochMs' }, mtime: { to: 'mtimeMs', via: 'toEpochMs' } },
        },
        watch: {
          handwritten: 'watchStream',
          handles: ['path', 'options.recursive', 'options.onReady'],
          uses: ['Sandbox.watch'],
        },
        writeFile: { handwritten: 'writeBytes', handles: [...written, 'data'], uses: ['Sandbox.writeFile'] },
      },
    },

    toOpenFile: {
      from: 'SandboxFile',
      to: 'OpenFile',
      run: 'runOnFile',
      members: {
        '~effect/FileSystem/File': { constant: '~effect/FileSystem/File' },
        read: { call: 'read', through: 'readInto', input: { buffer: 'buffer', ...position } },
        readAlloc: { call: 'read', input: { size: 'length', ...position }, output: 'noneIfEmpty' },
        seek: {
          call: 'seek',
          input: { offset: { to: 'offset', via: 'fromBigInt' }, from: 'from' },
          output: 'toBigInt',
        },
        stat: { call: 'stat', output: 'toInfo' },
        sync: { call: 'sync' },
        truncate: { call: 'truncate', input: { length: { to: 'size', via: 'toLength' } } },
        write: { call: 'write', through: 'writeCounted', input: { buffer: 'content' } },
        writeAll: { call: 'write', input: { buffer: 'content' } },
      },
    },
  },
};
