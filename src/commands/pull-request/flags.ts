import { defineFlags } from "../../engine/flags.ts";

export const OPTIONAL_URL = defineFlags({
  url: { type: "positional", description: "A pull request; by default the current branch's" },
});

export const TEXT_FLAGS = defineFlags({
  title: { type: "string", valueHint: "text", description: "Use this title" },
  description: { type: "string", valueHint: "text", description: "Use this description" },
});

export const WAIT_FLAGS = defineFlags({
  wait: { type: "boolean", description: "Wait for pending checks" },
  timeout: { type: "string", valueHint: "seconds", description: "How long to wait; 540 by default" },
});
