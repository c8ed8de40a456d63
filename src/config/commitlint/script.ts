import { type AnyNode, type Program, parse } from "acorn";
import { dottedName, evaluate, keyOf, memberOf, type Scope, UNKNOWN } from "./evaluate.ts";

const EXPORT_TARGETS = ["module.exports", "exports.default"];
const CHANGING_METHOD = /\.(?:push|unshift|splice|pop|shift|fill)$/;

/** What a JavaScript module exports, as far as its text tells. None of it is run. */
export function readScript(source: string, load: Scope["load"]): unknown {
  const program = parse(source, { ecmaVersion: "latest", sourceType: "module", allowReturnOutsideFunction: true });
  const changed = changedNames(program);
  const scope: Scope = { names: new Map(), load };
  const named = new Map<string, unknown>();
  let exported: unknown;

  const bind = (target: AnyNode, value: unknown): void => {
    if (target.type === "Identifier") scope.names.set(target.name, changed.has(target.name) ? UNKNOWN : value);
    for (const part of target.type === "ObjectPattern" ? target.properties : []) {
      if (part.type === "Property") bind(part.value, memberOf(value, keyOf(part.key, part.computed, scope)));
    }
  };
  for (const node of program.body) {
    const statement = node.type === "ExportNamedDeclaration" ? (node.declaration ?? node) : node;
    if (statement.type === "VariableDeclaration") {
      for (const { id, init } of statement.declarations) {
        bind(id, init ? evaluate(init, scope) : UNKNOWN);
        if (node !== statement) named.set(dottedName(id), evaluate(id, scope));
      }
    } else if (statement.type === "ImportDeclaration") {
      for (const part of statement.specifiers) {
        const key = part.type === "ImportSpecifier" ? keyOf(part.imported, false, scope) : "default";
        bind(part.local, memberOf(load(String(statement.source.value)), key));
      }
    } else if (statement.type === "ExportNamedDeclaration") {
      for (const { local, exported: name } of statement.specifiers) {
        const { source: from } = statement;
        named.set(
          dottedName(name),
          from ? memberOf(load(String(from.value)), dottedName(local)) : evaluate(local, scope),
        );
      }
    } else {
      const value = exportedBy(statement);
      if (value) exported = evaluate(value, scope);
    }
  }
  if (changed.has("module") || changed.has("exports")) return UNKNOWN;
  return exported ?? named.get("default") ?? (named.size > 0 ? Object.fromEntries(named) : UNKNOWN);
}

function exportedBy(statement: AnyNode): AnyNode | undefined {
  if (statement.type === "ExportDefaultDeclaration") return statement.declaration;
  const expression = statement.type === "ExpressionStatement" ? statement.expression : undefined;
  const isExport = expression?.type === "AssignmentExpression" && EXPORT_TARGETS.includes(dottedName(expression.left));
  return isExport ? expression.right : undefined;
}

/** The names whose value the code may change after declaring it, so that the declaration does not tell it. */
function changedNames({ body }: Program): Set<string> {
  const nodes = body.flatMap((statement) => [...nodesIn(exportedBy(statement) ?? statement)]);
  const changed = new Set(nodes.flatMap(changedBy).map(rootName));
  // A change through `const rules = config.rules` changes `config` too.
  for (const node of nodes.reverse()) {
    if (node.type !== "VariableDeclarator" || !node.init) continue;
    const isChanged = [...nodesIn(node.id)].some((part) => part.type === "Identifier" && changed.has(part.name));
    if (isChanged) changed.add(rootName(node.init));
  }
  return changed;
}

function changedBy(node: AnyNode): AnyNode[] {
  if (node.type === "AssignmentExpression") return [node.left];
  if (node.type === "UpdateExpression" || (node.type === "UnaryExpression" && node.operator === "delete"))
    return [node.argument];
  if (node.type === "CallExpression" && CHANGING_METHOD.test(dottedName(node.callee))) return [node.callee];
  // A call whose result is dropped is made for what it does to its arguments.
  const call = node.type === "ExpressionStatement" ? node.expression : undefined;
  return call?.type === "CallExpression" ? call.arguments : [];
}

function rootName(node: AnyNode): string {
  return node.type === "MemberExpression" ? rootName(node.object) : dottedName(node);
}

function* nodesIn(node: AnyNode): Generator<AnyNode> {
  yield node;
  for (const child of Object.values(node).flat()) if (typeof child?.type === "string") yield* nodesIn(child);
}
