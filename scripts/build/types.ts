// Writes the library's declarations as one file with no imports. The result types are inferred from zod schemas and
// the flags from citty definitions; a consumer has neither package, so those types are spelt out.
// Usage: tsx scripts/build/types.ts [FILE]
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const SPELT_OUT = ["Catalog", "TurnRequest"];
const inRoot = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const { config } = ts.readConfigFile(inRoot("tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, inRoot(""));
const program = ts.createProgram([inRoot("src/index.ts")], options);
const checker = program.getTypeChecker();

function spell(type: ts.Type, indent: string): string {
  if (type.isUnion()) {
    const members = type.types.map((member) => spell(member, indent));
    return members.join(" | ").replace("false | true", "boolean");
  }
  const element = checker.isArrayType(type) && type.getNumberIndexType();
  if (element) return `Array<${spell(element, indent)}>`;
  if (!type.isIntersection() && !(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type);

  const inner = `${indent}  `;
  const properties = checker.getPropertiesOfType(type).map((property) => {
    const mark = property.flags & ts.SymbolFlags.Optional ? "?" : "";
    return `${JSON.stringify(property.name)}${mark}: ${spell(checker.getTypeOfSymbol(property), inner)}`;
  });
  const indexes = checker.getIndexInfosOfType(type).map((index) => `[key: string]: ${spell(index.type, inner)}`);
  return `{\n${[...properties, ...indexes].map((member) => `${inner}${member};\n`).join("")}${indent}}`;
}

function declare(symbol: ts.Symbol): string {
  if (SPELT_OUT.includes(symbol.name))
    return `export type ${symbol.name} = ${spell(checker.getDeclaredTypeOfSymbol(symbol), "")};`;
  const node = symbol.declarations?.[0];
  if (!node) throw new Error(`${symbol.name} has no declaration.`);
  const source = node.getFullText().trim();
  if (!ts.isFunctionDeclaration(node)) return source;
  return ts.transpileDeclaration(source, {}).outputText.trim();
}

const entry = program.getSourceFile(inRoot("src/index.ts"));
const library = entry && checker.getSymbolAtLocation(entry);
if (!library) throw new Error("src/index.ts is not a module.");
const declarations = checker.getExportsOfModule(library).map((alias) => declare(checker.getAliasedSymbol(alias)));
writeFileSync(process.argv[2] ?? inRoot("dist/index.d.ts"), `${declarations.join("\n\n")}\n`);
