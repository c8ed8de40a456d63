import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin, transform } from "esbuild";

/** Inlined CommonJS packages call require. */
export const REQUIRE_BANNER =
  'import{createRequire as makeRequire}from"node:module";const require=makeRequire(import.meta.url);';

const CHUNK_URL = 'const chunk$={get url(){return require("node:url").pathToFileURL(__filename).href}};';
const NOT_FOR_THE_CLI = ["index.js", "pi.js"];
const SHARED = { minify: true, target: "node26", logLevel: "error" } as const;

/**
 * Adds the launchers to the bundle in `folder`. Deno runs cli.js. Node runs cli.cjs and a CommonJS twin of each chunk,
 * since starting its ES module loader would take a fifth of a short run.
 */
export async function addExecutable(folder: string): Promise<void> {
  const chunks = readdirSync(folder).filter((name) => name.endsWith(".js") && !NOT_FOR_THE_CLI.includes(name));
  await Promise.all(chunks.map((name) => writeCommonJsTwin(join(folder, name))));
  await writeLauncher(join(folder, "cli.js"), "esm");
  await writeLauncher(join(folder, "cli.cjs"), "cjs");
}

/** Built apart, so that it is one file that shares no chunk. */
async function writeLauncher(outfile: string, format: "esm" | "cjs"): Promise<void> {
  const startChunk: Plugin = {
    name: "start-chunk",
    setup: ({ onResolve }) => onResolve({ filter: /^\.\/start\.ts$/ }, () => ({ path: "./start.js", external: true })),
  };
  const define = { IS_COMMONJS: String(format === "cjs") };
  await build({
    ...SHARED,
    entryPoints: ["src/cli.ts"],
    outfile,
    format,
    define,
    platform: "node",
    bundle: true,
    plugins: [startChunk],
  });
  chmodSync(outfile, 0o755);
}

/** A twin is a function, which src/hosts/cli/scripts.ts calls. */
async function writeCommonJsTwin(chunk: string): Promise<void> {
  // The banner has a line to itself, so removing it leaves the source map true. esbuild carries an inline map forward.
  const source = readFileSync(chunk, "utf8")
    .replace(REQUIRE_BANNER, "")
    .replace(/export\{([^{}]*)\};(?=\n(?:\/\*!|\/\/#))/, (_, list: string) => asModuleExports(list))
    .replace(
      /(?<=^\/\/# sourceMappingURL=).*/m,
      `data:application/json;base64,${readFileSync(`${chunk}.map`, "base64")}`,
    );
  const { code, map } = await transform(source, {
    ...SHARED,
    format: "cjs",
    sourcemap: true,
    sourcesContent: false,
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "chunk$.url" },
    banner: `(function(module,require,__filename){"use strict";${CHUNK_URL}`,
    footer: "})",
  });
  const twin = chunk.replace(/\.js$/, ".cjs");
  writeFileSync(twin, code);
  writeFileSync(`${twin}.map`, map);
}

/** esbuild's own conversion defines every export twice at run time, and the core has hundreds. */
function asModuleExports(list: string): string {
  const getters = list.split(",").map((item) => {
    const [local, exported = local] = item.split(" as ");
    return `get ${exported}(){return ${local}}`;
  });
  return `module.exports={__proto__:null,__esModule:true,${getters.join(",")}};`;
}
