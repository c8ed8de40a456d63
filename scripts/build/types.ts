// Writes the library's declarations as one file with no imports. The result types are inferred from zod schemas and
// the flags from citty definitions; a consumer has neither package, so those types are spelt out.
// Usage: node scripts/build/types.ts [FILE]
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { isFunctionDeclaration } from "typescript/ast";
import { API, type Symbol as Named, SymbolFlags, type Type } from "typescript/sync";

const SPELT_OUT = ["Catalog", "TurnRequest"];
const inRoot = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const api = new API({ cwd: inRoot("") });
const config = inRoot("tsconfig.json");
const project = api.createSnapshot({ openProjects: [config] }).getConfiguredProject(config);
if (!project) throw new Error(`${config} did not load.`);
const { checker } = project;

function spell(type: Type, indent: string): string {
  if (type.isUnionType()) {
    const members = type.getTypes().map((member) => spell(member, indent));
    return members.join(" | ").replace("false | true", "boolean");
  }
  const element = checker.isArrayType(type) && type.getNumberIndexType();
  if (element) return `Array<${spell(element, indent)}>`;
  if (!type.isIntersectionType() && !type.isObjectType()) return checker.typeToString(type);

  const inner = `${indent}  `;
  const properties = checker.getPropertiesOfType(type).map((property) => {
    const mark = property.flags & SymbolFlags.Optional ? "?" : "";
    return `${JSON.stringify(property.name)}${mark}: ${spell(checker.getTypeOfSymbol(property), inner)}`;
  });
  const indexes = checker.getIndexInfosOfType(type).map((index) => `[key: string]: ${spell(index.valueType, inner)}`);
  return `{\n${[...properties, ...indexes].map((member) => `${inner}${member};\n`).join("")}${indent}}`;
}

function declare(symbol: Named): string {
  if (SPELT_OUT.includes(symbol.name))
    return `export type ${symbol.name} = ${spell(checker.getDeclaredTypeOfSymbol(symbol), "")};`;
  const node = symbol.declarations[0]?.resolve();
  if (!node) throw new Error(`${symbol.name} has no declaration.`);
  const source = node.getFullText().trim();
  if (!isFunctionDeclaration(node)) return source;
  return api.transpileDeclaration(source).outputText.trim();
}

const library = checker.getSymbolOfSourceFile(inRoot("src/index.ts"));
if (!library) throw new Error("src/index.ts is not a module.");
const declarations = checker.getExportsOfModule(library).map((alias) => declare(checker.getAliasedSymbol(alias)));
writeFileSync(process.argv[2] ?? inRoot("dist/index.d.ts"), `${declarations.join("\n\n")}\n`);
api.close();
