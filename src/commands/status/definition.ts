import { defineCommand } from "../../engine/command.ts";
import { OPTIONAL_URL, WAIT_FLAGS } from "../pull-request/flags.ts";
import { FORGE_FLAGS } from "../shared-flags.ts";

export const status = defineCommand({
  description: "Say where the work stands, and the next command",
  defaultFormat: "text",
  flags: { ...OPTIONAL_URL, ...WAIT_FLAGS, ...FORGE_FLAGS },
});
