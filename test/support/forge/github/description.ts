import Ajv, { type ValidateFunction } from "ajv";
import addFormats from "ajv-formats";
import extract from "../../../fixtures/github-openapi/extract.json" with { type: "json" };

// biome-ignore lint/suspicious/noExplicitAny: schemas and payloads are arbitrary JSON
export type Json = any;

export interface Operation {
  id: string;
  method: string;
  path: string;
  query: Record<string, Json>;
  request?: Json;
  responses: Record<string, Json>;
}

const { operations, schemas } = extract as { operations: Operation[]; schemas: Json };
const PLACEHOLDERS: Json = {
  uri: "https://example.test/",
  "date-time": "2020-01-01T00:00:00Z",
  email: "a@example.test",
};

const ajv = addFormats(new Ajv({ strict: false, logger: false })).addSchema({ schemas }, "github");
const compiled = new Map<Json, ValidateFunction>();

export function findOperation(method: string, path: string): { operation: Operation; params: Json } | undefined {
  for (const operation of operations.filter((candidate) => candidate.method === method)) {
    const pattern = operation.path
      .replaceAll(".", "\\.")
      .replace(/\{(ref|branch)\}/, "(?<$1>.+)")
      .replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
    const match = new RegExp(`^${pattern}$`).exec(path);
    if (match) return { operation, params: match.groups ?? {} };
  }
  return undefined;
}

/** What is wrong with a value, or an empty string. */
export function check(schema: Json, value: unknown): string {
  const validate = compiled.get(schema) ?? ajv.compile(schema);
  compiled.set(schema, validate);
  return validate(value) ? "" : JSON.stringify(validate.errors?.slice(0, 3));
}

export function checkQuery({ query }: Operation, parameters: URLSearchParams): string[] {
  return [...parameters].map(([name, value]) => {
    if (!query[name]) return `unknown parameter ${name}`;
    return check(query[name], query[name].type === "integer" ? Number(value) : value);
  });
}

/**
 * Fills in the hundreds of required fields that the double has no opinion on.
 * A field that the double does set must be in the description, so the client cannot come to rely on an invented one.
 */
export function complete(schema: Json, value: Json, report: (problem: string) => void): Json {
  if (value === null) return null;
  if (schema.$ref) return complete(schemas[schema.$ref.split("/").pop()], value, report);
  const choices: Json[] | undefined = schema.anyOf ?? schema.allOf;
  if (value === undefined && choices?.some(({ type }) => type === "null")) return null;
  if (choices) {
    const resolved = choices.map((choice) => (choice.$ref ? schemas[choice.$ref.split("/").pop()] : choice));
    const fits = (choice: Json): boolean => Object.keys(value ?? {}).every((key) => choice.properties?.[key]);
    return complete(resolved.find(fits) ?? resolved[0], value, report);
  }
  if (schema.type === "array") return (value ?? []).map((item: Json) => complete(schema.items, item, report));
  if (value === undefined && schema.nullable) return null;
  if (schema.properties) {
    const keys = new Set<string>([...(schema.required ?? []), ...Object.keys(value ?? {})]);
    const entries = [...keys].map((key) => {
      if (!schema.properties[key] && !schema.required?.includes(key)) report(`unknown reply field ${key}`);
      return [key, complete(schema.properties[key] ?? {}, value?.[key], report)];
    });
    return Object.fromEntries(entries);
  }
  const blank = { integer: 0, number: 0, boolean: false, object: {} }[schema.type as string];
  return value ?? schema.enum?.[0] ?? blank ?? PLACEHOLDERS[schema.format] ?? "";
}
