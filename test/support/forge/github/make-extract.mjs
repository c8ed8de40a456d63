// Remakes test/fixtures/github-openapi/extract.json. The README beside it says how.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const PROSE = ["description", "example", "examples", "title", "discriminator"];

const packages = resolve(process.argv[2], "node_modules/@octokit");
const description = JSON.parse(readFileSync(join(packages, "openapi/generated/api.github.com.json"), "utf8"));
const schemas = {};

async function importSource(path) {
  const entryPoints = [fileURLToPath(new URL(path, import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, format: "esm", platform: "node" });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

function follow(node) {
  const [, , section, name] = node.$ref?.split("/") ?? [];
  return node.$ref ? description.components[section][name] : node;
}

/** Drops the prose and makes the schema one that ajv compiles. `strict` refuses unknown keys, for requests. */
function convert(schema, strict) {
  if (schema.$ref && strict) return convert(follow(schema), strict);
  if (schema.$ref) {
    const name = schema.$ref.split("/").pop();
    if (!(name in schemas)) {
      schemas[name] = null;
      schemas[name] = convert(follow(schema));
    }
    return { $ref: `github#/schemas/${name}` };
  }
  const kept = Object.entries(schema).filter(([key]) => !PROSE.includes(key) && !key.startsWith("x-"));
  const result = Object.fromEntries(kept);
  const each = (inner) => convert(inner, strict);
  for (const key of ["oneOf", "anyOf", "allOf"]) result[key] &&= result[key].map(each);
  for (const key of ["items", "additionalProperties"])
    if (typeof result[key] === "object") result[key] = each(result[key]);
  result.properties &&= Object.fromEntries(Object.entries(result.properties).map(([key, inner]) => [key, each(inner)]));
  if (strict && result.properties) result.additionalProperties ??= false;
  if (result.nullable && result.enum && !result.enum.includes(null)) result.enum = [...result.enum, null];
  // Event payloads overlap, so a real one can match several of its "one of" choices.
  if (!strict && result.oneOf) Object.assign(result, { anyOf: result.oneOf, oneOf: undefined });
  if (!result.nullable || result.type) return result;
  return { anyOf: [{ ...result, nullable: undefined }, { type: "null" }] };
}

function extractOperation(path, method, { operationId, parameters = [], requestBody, responses }) {
  const bodyOf = (node) => node && follow(node).content?.["application/json"]?.schema;
  const query = parameters.map(follow).filter((parameter) => parameter.in === "query");
  const [status, success] = Object.entries(responses)[0];
  return {
    id: operationId,
    method: method.toUpperCase(),
    path,
    query: Object.fromEntries(query.map(({ name, schema }) => [name, convert(schema, true)])),
    request: bodyOf(requestBody) && convert(bodyOf(requestBody), true),
    responses: { [status]: bodyOf(success) ? convert(bodyOf(success)) : null },
  };
}

const { ROUTES } = await importSource("./routes.ts");
const operations = Object.entries(description.paths).flatMap(([path, methods]) =>
  Object.entries(methods)
    .filter(([, operation]) => operation.operationId in ROUTES)
    .map(([method, operation]) => extractOperation(path, method, operation)),
);

const target = new URL("../../../fixtures/github-openapi/extract.json", import.meta.url);
writeFileSync(target, `${JSON.stringify({ operations, schemas })}\n`);
console.log(`${operations.length} operations, ${Object.keys(schemas).length} schemas`);
