#!/usr/bin/env node
import { version } from "../package.json";
import { cachingCompiler } from "./hosts/cli/bytecode-cache.ts";
import { loadScript } from "./hosts/cli/scripts.ts";

type Start = typeof import("./start.ts");

/** Set by the build, which makes this file into cli.cjs for Node and the ES module cli.js for Deno. */
declare const IS_COMMONJS: boolean;

const argv = process.argv.slice(2);
const [command = "help"] = argv;
if (command === "--version" || command === "-v") {
  process.stdout.write(`${version}\n`);
} else if (IS_COMMONJS && !("Deno" in globalThis)) {
  void loadScript<Start>("./start.js", cachingCompiler(command, process.env)).start(argv);
} else {
  void import("./start.ts").then(({ start }) => start(argv));
}
