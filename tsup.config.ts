import { readFileSync, rmSync } from "node:fs";
import type { Metafile } from "esbuild";
import { defineConfig } from "tsup";
import { addExecutable, REQUIRE_BANNER } from "./scripts/build/executable.ts";
import { writeNotices } from "./scripts/build/notices.ts";
import { oneCoreChunk } from "./scripts/build/one-core-chunk.ts";
import { ownCopy } from "./scripts/build/own-copy.ts";

/** What the way from a staged change to a commit needs. */
const CORE = ["src/hosts/cli/main.ts", "src/commands/bridge/run.ts"];
const LEAN = ["src/start.ts"];
const METAFILE = "dist/metafile-esm.json";

export default defineConfig({
  entry: { start: "src/start.ts", index: "src/index.ts", pi: "src/hosts/pi/extension.ts" },
  format: "esm",
  target: "node26",
  splitting: true,
  minify: true,
  sourcemap: true,
  metafile: true,
  clean: true,
  silent: true,
  noExternal: [/./],
  removeNodeProtocol: false,
  esbuildPlugins: [oneCoreChunk(CORE, LEAN), ownCopy("zod", /@modelcontextprotocol/)],
  loader: { ".md": "text" },
  esbuildOptions(options) {
    options.sourcesContent = false;
    // ofetch's entry for Node loads a fetch polyfill and node:https, which no supported runtime needs.
    options.alias = { ...options.alias, ofetch: "./node_modules/ofetch/dist/index.mjs" };
    options.alias["@modelcontextprotocol/server/_shims"] = "./scripts/build/mcp-shims.ts";
  },
  banner: { js: REQUIRE_BANNER },
  async onSuccess() {
    const { inputs }: Metafile = JSON.parse(readFileSync(METAFILE, "utf8"));
    rmSync(METAFILE);
    writeNotices(Object.keys(inputs));
    await addExecutable("dist");
  },
});
