import type { AnyNode, CallExpression, ObjectExpression } from "acorn";
import { isRecord } from "../../domain/text.ts";

/** The value of anything that only running the code would tell. */
export const UNKNOWN = Symbol("unknown");
/** The key that marks an object which may have more keys than were read. */
export const MORE_KEYS = "...";

export interface Scope {
  names: Map<string, unknown>;
  /** What another module exports. */
  load(specifier: string): unknown;
}

/** Spreads can double a list on every line. */
const LONGEST_LIST = 5000;

/** The value of an expression made of literals, constants and imports. It runs nothing. */
export function evaluate(node: AnyNode, scope: Scope): unknown {
  switch (node.type) {
    case "Literal":
      return node.regex ? UNKNOWN : node.value;
    case "TemplateLiteral":
      return node.expressions.length === 0 ? node.quasis[0]?.value.cooked : UNKNOWN;
    case "Identifier":
      if (node.name === "Infinity") return Number.POSITIVE_INFINITY;
      return scope.names.has(node.name) ? scope.names.get(node.name) : UNKNOWN;
    case "ArrayExpression":
      return joinLists(node.elements.map((item) => listPart(item, scope)));
    case "ObjectExpression":
      return evaluateObject(node, scope);
    case "MemberExpression":
      return memberOf(evaluate(node.object, scope), keyOf(node.property, node.computed, scope));
    case "ArrowFunctionExpression":
      // commitlint calls a rule that is a function, so a constant one stands for its result.
      return node.params.length === 0 ? evaluate(node.body, scope) : UNKNOWN;
    case "CallExpression":
      return evaluateCall(node, scope);
    default:
      return UNKNOWN;
  }
}

export function keyOf(key: AnyNode, isComputed: boolean, scope: Scope): unknown {
  return key.type === "Identifier" && !isComputed ? key.name : evaluate(key, scope);
}

export function memberOf(owner: unknown, key: unknown): unknown {
  if (typeof owner !== "object" || owner === null || typeof key === "symbol") return UNKNOWN;
  if (Object.hasOwn(owner, String(key))) return (owner as Record<string, unknown>)[String(key)];
  // A module is held as its default export.
  return key === "default" ? owner : UNKNOWN;
}

function listPart(item: AnyNode | null, scope: Scope): unknown {
  if (item?.type === "SpreadElement") return evaluate(item.argument, scope);
  return [item ? evaluate(item, scope) : undefined];
}

function joinLists(parts: unknown[]): unknown {
  if (!parts.every(Array.isArray)) return UNKNOWN;
  return parts.reduce((length, part) => length + part.length, 0) > LONGEST_LIST ? UNKNOWN : parts.flat();
}

function evaluateObject({ properties }: ObjectExpression, scope: Scope): unknown {
  const entries = new Map<string, unknown>();
  for (const property of properties) {
    const added = propertyAsObject(property, scope);
    if (!isRecord(added) || MORE_KEYS in added) {
      // What was not read may override any key before it.
      for (const key of [...entries.keys(), MORE_KEYS]) entries.set(key, UNKNOWN);
    }
    for (const [key, value] of isRecord(added) ? Object.entries(added) : []) entries.set(key, value);
  }
  return Object.fromEntries(entries);
}

function propertyAsObject(property: ObjectExpression["properties"][number], scope: Scope): unknown {
  if (property.type === "SpreadElement") return evaluate(property.argument, scope);
  const key = keyOf(property.key, property.computed, scope);
  return typeof key === "string" || typeof key === "number" ? { [key]: evaluate(property.value, scope) } : UNKNOWN;
}

function evaluateCall({ callee, arguments: given }: CallExpression, scope: Scope): unknown {
  const values = given.map((argument) => evaluate(argument, scope));
  const [first] = values;
  switch (dottedName(callee)) {
    case "require":
      return typeof first === "string" ? scope.load(first) : UNKNOWN;
    case "require.resolve":
    case "Object.freeze":
    case "defineConfig":
      return first;
    case "Object.keys":
      return isRecord(first) && !(MORE_KEYS in first) ? Object.keys(first) : UNKNOWN;
  }
  if (callee.type !== "MemberExpression" || keyOf(callee.property, callee.computed, scope) !== "concat") return UNKNOWN;
  return joinLists([
    evaluate(callee.object, scope),
    ...values.map((value) => (typeof value === "string" ? [value] : value)),
  ]);
}

/** `a` or `a.b`, for an expression of that form. */
export function dottedName(node: AnyNode): string {
  if (node.type === "Identifier") return node.name;
  const isDotted = node.type === "MemberExpression" && !node.computed;
  return isDotted ? `${dottedName(node.object)}.${dottedName(node.property)}` : "";
}
