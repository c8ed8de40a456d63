import { defineCommand } from "../../engine/command.ts";

export const printSchema = defineCommand({
  description: "Print the JSON Schema of the config file or of a command's result",
  flags: {
    target: {
      type: "string",
      valueHint: "name",
      required: true,
      description: "config-file, or a command with dashes for spaces",
    },
  },
});
