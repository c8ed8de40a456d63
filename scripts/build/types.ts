// Writes the library's declarations as one file with no imports. The result types are inferred from zod schemas and
// the flags from citty definitions; a consumer has neither package, so those types are spelt out.
// Usage: node scripts/build/types.mjs [FILE]
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const SPELT_OUT = ["Catalog", "TurnRequest"];
const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const { config } = ts.readConfigFile(inRoot("tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, inRoot(""));
const program = ts.createProgram([inRoot("src/index.ts")], options);
const checker = program.getTypeChecker();

function spell(type, indent) {
  if (type.isUnion()) {
    const members = type.types.map((member) => spell(member, indent));
    return members.join(" | ").replace("false | true", "boolean");
  }
  if (checker.isArrayType(type)) return `Array<${spell(checker.getTypeArguments(type)[0], indent)}>`;
  if (!type.isIntersection() && !(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type);

  const inner = `${indent}  `;
  const properties = checker.getPropertiesOfType(type).map((property) => {
    const mark = property.flags & ts.SymbolFlags.Optional ? "?" : "";
    return `${JSON.stringify(property.name)}${mark}: ${spell(checker.getTypeOfSymbol(property), inner)}`;
  });
  const indexes = checker.getIndexInfosOfType(type).map((index) => `[key: string]: ${spell(index.type, inner)}`);
  return `{\n${[...properties, ...indexes].map((member) => `${inner}${member};\n`).join("")}${indent}}`;
}

function declare(symbol) {
  const [node] = symbol.declarations;
  if (SPELT_OUT.includes(symbol.name))
    return `export type ${symbol.name} = ${spell(checker.getDeclaredTypeOfSymbol(symbol), "")};`;
  const source = node.getFullText().trim();
  if (!ts.isFunctionDeclaration(node)) return source;
  return ts.transpileDeclaration(source, {}).outputText.trim();
}

const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(inRoot("src/index.ts"))));
const declarations = exported.map((alias) => declare(checker.getAliasedSymbol(alias)));
writeFileSync(process.argv[2] ?? inRoot("dist/index.d.ts"), `${declarations.join("\n\n")}\n`);
