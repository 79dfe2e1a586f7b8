import { type Symbol as Member, Node, type Project, type Type } from 'ts-morph';

/** A value that the framework passes, and the fields of it if it is plain data. */
export interface Argument {
  name: string;
  optional: boolean;
  /** Read on demand, since types can be recursive. */
  fields(): Argument[];
}

export interface FrameworkMember {
  optional: boolean;
  /** Absent when the member is not a function. */
  parameters: Argument[] | undefined;
}

const alternatives = (type: Type): Type[] =>
  (type.isUnion() ? type.getUnionTypes() : [type]).filter((part) => !part.isUndefined() && !part.isNull());

const isBuiltIn = (type: Type): boolean =>
  (type.getSymbol()?.getDeclarations() ?? []).some((node) =>
    /\/(typescript\/lib|@types\/node)\//.test(node.getSourceFile().getFilePath()),
  ) && !type.isAnonymous();

/** A branded number or string. */
const isBranded = (type: Type): boolean => type.getIntersectionTypes().some((part) => !part.isObject());

/** A mapping cannot name a symbol. Where one is required, the type check of the shim says so. */
const named = (type: Type): Member[] => type.getProperties().filter((member) => !member.getName().startsWith('__@'));

function dataFields(type: Type, at: Node): Argument[] {
  const fields = alternatives(type).flatMap((part): Argument[] => {
    const element = part.isArray() || part.isReadonlyArray() ? part.getNumberIndexType() : undefined;
    if (element) return dataFields(element, at);
    const isData =
      (part.isObject() || part.isIntersection()) &&
      part.getCallSignatures().length === 0 &&
      !isBuiltIn(part) &&
      !isBranded(part);
    return isData ? named(part).map((property) => argument(property, at)) : [];
  });
  // Alternatives of a union can share a field.
  return [...Map.groupBy(fields, (entry) => entry.name)].map(([name, group]) => ({
    name,
    optional: group.some((entry) => entry.optional),
    fields: () => group.flatMap((entry) => entry.fields()),
  }));
}

function argument(symbol: Member, at: Node): Argument {
  const type = symbol.getTypeAtLocation(at);
  return { name: symbol.getName(), optional: type.isNullable(), fields: () => dataFields(type, at) };
}

/** The members of a type, as the installed declarations have them. */
export function frameworkMembers(project: Project, modules: string[], typeName: string): Map<string, FrameworkMember> {
  const files = modules.map((module) => project.addSourceFileAtPath(module));
  const file = files.find((candidate) => candidate.getExportSymbols().some((symbol) => symbol.getName() === typeName));
  const declaration = file?.getExportedDeclarations().get(typeName)?.[0];
  const properties = Node.isNode(declaration) ? named(declaration.getType()) : [];
  if (!file || properties.length === 0)
    throw new Error(`None of ${modules.join(', ')} exports a type ${typeName} that has members.`);
  return new Map(
    properties.map((property) => {
      const signatures = property.getTypeAtLocation(file).getNonNullableType().getCallSignatures();
      const fullest = signatures.toSorted((a, b) => a.getParameters().length - b.getParameters().length).at(-1);
      const parameters = fullest?.getParameters().map((parameter) => argument(parameter, file));
      return [property.getName(), { optional: property.isOptional(), parameters }];
    }),
  );
}
