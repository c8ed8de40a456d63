import Ajv from "ajv";
import { COMMANDS } from "../../src/commands/catalog.ts";

const ajv = new Ajv({ strict: false });
const validators = new Map();

/** Checks a result against what `schema print` gives for its command. */
export async function assertMatchesSchema(result) {
  const target = result.command.replaceAll(" ", "-");
  if (["", "schema-print"].includes(target)) return;
  if (!validators.has(target)) {
    const { command } = await COMMANDS["schema print"].load();
    await command.run({}, { target }, ({ schema }) => validators.set(target, ajv.compile(schema)));
  }
  const validate = validators.get(target);
  if (!validate(result)) throw new Error(`The ${target} result breaks its schema: ${ajv.errorsText(validate.errors)}`);
}
