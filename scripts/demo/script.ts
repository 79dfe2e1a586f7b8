import type { Script } from '../agents/scripted-model.ts';

const editorconfig = `root = true

[*]
indent_style = space
indent_size = 2
max_line_length = 120
insert_final_newline = true
`;

/** What the model answers to each task in main.ts. */
export const script: Script = {
  'Add an .editorconfig': [
    { tool: 'bash', input: { command: 'grep indentStyle biome.json' } },
    { tool: 'write', input: { file_path: '.editorconfig', content: editorconfig } },
    'I added an .editorconfig with two spaces and lines of 120.',
  ],
  'Add a typecheck script': [
    { tool: 'read', input: { file_path: 'package.json' } },
    {
      tool: 'edit',
      input: {
        file_path: 'package.json',
        old_string: '"scripts": {\n',
        new_string: '"scripts": {\n    "typecheck": "sh scripts/with-toolchain.sh tsc",\n',
      },
    },
    'I added `npm run typecheck`.',
  ],
};
