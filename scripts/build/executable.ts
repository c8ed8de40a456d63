import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { buildSync, transformSync } from "esbuild";

/** Inlined CommonJS packages call require. */
export const REQUIRE_BANNER =
  'import{createRequire as makeRequire}from"node:module";const require=makeRequire(import.meta.url);';

/**
 * Adds the launcher to the bundle in `folder`, and the bytecode that src/hosts/cli/precompiled.ts loads.
 * Deno runs cli.js. Node runs cli.cjs, since starting its ES module loader would take a fifth of a short run.
 */
export async function addExecutable(folder) {
  precompile(folder);
  writeLauncher(join(folder, "cli.js"), { format: "esm" });
  writeLauncher(join(folder, "cli.cjs"), {
    format: "cjs",
    define: { "import.meta.url": "launcherUrl" },
    banner: { js: '"use strict";const launcherUrl=require("node:url").pathToFileURL(__filename).href;' },
  });
}

/** Built apart, so that it is one file that shares no chunk. */
function writeLauncher(path, format) {
  const options = { ...format, bundle: true, minify: true, platform: "node", write: false };
  const { outputFiles } = buildSync({ ...options, entryPoints: ["src/cli.ts"], external: ["./start.ts"] });
  writeFileSync(path, outputFiles[0].text.replace('"./start.ts"', '"./start.js"'), { mode: 0o755 });
}

function precompile(folder) {
  const target = join(folder, "precompiled", `${process.version}-${process.platform}-${process.arch}`);
  const chunks = readdirSync(folder).filter((name) => name.endsWith(".js") && !["index.js", "pi.js"].includes(name));
  mkdirSync(target, { recursive: true });
  for (const name of chunks) {
    const { code } = transformSync(readFileSync(join(folder, name), "utf8").replace(REQUIRE_BANNER, ""), {
      format: "cjs",
      minify: true,
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "chunkUrl" },
    });
    const source = `(function(module,require,chunkUrl){"use strict";${code}})`;
    // Without this V8 would leave each function to be compiled at its first call.
    setFlagsFromString("--no-lazy");
    const script = new Script(source);
    setFlagsFromString("--lazy");
    writeFileSync(join(target, "..", name), source);
    writeFileSync(join(target, `${name}.bin`), script.createCachedData());
  }
}
