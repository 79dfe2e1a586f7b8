// Prints what each entry of the built package exports, and every type that a user meets through those exports.
import { dirname, join } from 'node:path';
import { ts } from 'ts-morph';

interface Entry {
  /** What users import. */
  readonly name: string;
  /** Its declaration file. */
  readonly file: string;
}

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

/** The bundler numbers namesakes, and the numbers change with unrelated edits. */
const plain = (name: string): string => name.replace(/\$\d+$/, '');

/** Reads the package's own declarations, and no framework's. */
function load(entries: readonly Entry[]): ts.Program {
  const options = { noLib: true, types: [], module: ts.ModuleKind.Preserve };
  const host = ts.createCompilerHost(options, true);
  host.resolveModuleNameLiterals = (literals, from) =>
    literals.map(({ text }) => ({
      resolvedModule: text.startsWith('.')
        ? { resolvedFileName: join(dirname(from), text.replace(/\.js$/, '.d.ts')), extension: '.d.ts' }
        : undefined,
    }));
  const files = entries.map(({ file }) => file);
  return ts.createProgram(files, options, host);
}

const statementsOf = (symbol: ts.Symbol): ts.Node[] =>
  (symbol.declarations ?? [])
    .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
    .filter((node) => node.parent !== undefined && ts.isSourceFile(node.parent));

/** Gives the text for each entry. A type that several reach is printed under the first. */
export function describeEntries(entries: readonly Entry[]): Map<string, string> {
  const program = load(entries);
  const checker = program.getTypeChecker();
  const owners = new Map<ts.Symbol, string>();
  const resolve = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  function describe({ name: entry, file }: Entry): string {
    const pending: ts.Symbol[] = [];

    function refer(symbol: ts.Symbol): string {
      if (!owners.has(symbol)) pending.push(symbol);
      const owner = owners.get(symbol) ?? entry;
      owners.set(symbol, owner);
      return owner === entry ? plain(symbol.name) : `${owner}.${plain(symbol.name)}`;
    }

    function exportsOf(module: ts.Symbol, prefix = ''): string[] {
      return checker.getExportsOfModule(module).flatMap((exported) => {
        const [symbol, name] = [resolve(exported), prefix + exported.name];
        if (symbol.flags & ts.SymbolFlags.Module) return exportsOf(symbol, `${name}.`);
        const isTypeOnly = exported.declarations?.some(ts.isTypeOnlyExportDeclaration);
        const kind = symbol.flags & ts.SymbolFlags.Value && !isTypeOnly ? 'value' : 'type';
        const declared = refer(symbol);
        return `${kind} ${name}${declared === exported.name ? '' : ` = ${declared}`}`;
      });
    }

    function nameFor(identifier: ts.Identifier): string {
      const found = checker.getSymbolAtLocation(identifier);
      const symbol = found && resolve(found);
      return symbol && statementsOf(symbol).length > 0 ? refer(symbol) : plain(identifier.text);
    }

    function print(statement: ts.Node): string {
      if (ts.isModuleDeclaration(statement)) {
        const module = checker.getSymbolAtLocation(statement.name);
        return `namespace ${plain(statement.name.text)} {\n  ${module && exportsOf(module).sort().join('\n  ')}\n}`;
      }
      const rename = (node: ts.Node): ts.Node =>
        ts.isIdentifier(node) ? ts.factory.createIdentifier(nameFor(node)) : ts.visitEachChild(node, rename, undefined);
      const text = printer.printNode(ts.EmitHint.Unspecified, rename(statement), statement.getSourceFile());
      return text
        .replace(/^(export )?(declare )?/, '')
        .replace(/^( {4})+/gm, (indent) => indent.slice(indent.length / 2));
    }

    const source = program.getSourceFile(file);
    const module = source && checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${file} is missing or exports nothing. Run \`npm run build\`.`);
    const exported = exportsOf(module).sort();
    const blocks: string[] = [];
    // Printing one declaration adds those that it names.
    for (const symbol of pending) blocks.push(`${plain(symbol.name)}\0${statementsOf(symbol).map(print).join('\n')}`);
    const declarations = blocks.sort().map((block) => block.slice(block.indexOf('\0') + 1));
    return `# Exports of ${entry}\n\n${exported.join('\n')}\n\n# Declarations\n\n${declarations.join('\n\n')}\n`;
  }

  return new Map(entries.map((entry) => [entry.name, describe(entry)]));
}
