import { defineConfig } from "tsup";
import { addExecutable, REQUIRE_BANNER } from "./scripts/build/executable.ts";
import { writeNotices } from "./scripts/build/notices.ts";
import { oneCoreChunk } from "./scripts/build/one-core-chunk.ts";

/** What the way from a staged change to a commit needs. */
const CORE = ["src/hosts/cli/main.ts", "src/commands/bridge/run.ts"];
const LEAN = ["src/start.ts"];

export default defineConfig({
  entry: { start: "src/start.ts", index: "src/index.ts", pi: "src/hosts/pi/extension.ts" },
  format: "esm",
  target: "node20",
  splitting: true,
  minify: true,
  clean: true,
  silent: true,
  noExternal: [/./],
  removeNodeProtocol: false,
  esbuildPlugins: [oneCoreChunk(CORE, LEAN)],
  loader: { ".md": "text" },
  // ofetch's entry for Node loads a fetch polyfill and node:https, which no supported runtime needs.
  esbuildOptions(options) {
    options.alias = { ...options.alias, ofetch: "./node_modules/ofetch/dist/index.mjs" };
  },
  banner: { js: REQUIRE_BANNER },
  async onSuccess() {
    writeNotices();
    await addExecutable("dist");
  },
});
