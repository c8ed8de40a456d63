#!/usr/bin/env node
import { engines, version } from "../package.json";
import { cachingCompiler } from "./hosts/cli/bytecode-cache.ts";
import { loadScript } from "./hosts/cli/scripts.ts";

type Start = typeof import("./start.ts");

/** Set by the build, which makes this file into cli.cjs for Node and the ES module cli.js for Deno. */
declare const IS_COMMONJS: boolean;

const argv = process.argv.slice(2);
const [command = "help"] = argv;
// npm only warns of an old Node, and a hook or an agent may start another one than the user's shell does.
if (
  IS_COMMONJS &&
  Number.parseInt(process.versions.node, 10) < Number(engines.node.slice(2)) &&
  !("Deno" in globalThis)
)
  process.stderr.write(`Warning: scha needs Node ${engines.node}, and may fail on this one, ${process.version}.\n`);
if (command === "--version" || command === "-v") {
  process.stdout.write(`${version}\n`);
} else if (IS_COMMONJS && !("Deno" in globalThis)) {
  void loadScript<Start>("./start.js", cachingCompiler(command, process.env)).start(argv);
} else {
  void import("./start.ts").then(({ start }) => start(argv));
}
