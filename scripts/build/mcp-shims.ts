// Stands in for the MCP SDK's platform module, whose JSON Schema validator would add 130 KB to the server. The SDK
// needs one only for forms that a server has the user fill in, and ours has none.
export { default as process } from "node:process";

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error("This build has no JSON Schema validator.");
  }
}
