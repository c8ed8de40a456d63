// Installs the dependencies and builds, each only when it is missing or out of date.
// This one script is JavaScript, so that a Node too old to run TypeScript can still say so.
// Usage: node scripts/setup.js [--force] [--skip-types]
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

const OLDEST_NODE = 26;
if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE) {
  console.error(`This needs Node ${OLDEST_NODE} or later, and was started by Node ${process.versions.node}.`);
  process.exit(1);
}

/** @param {string} path */
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @param {string[]} args */
function npm(...args) {
  // A global install from a git URL runs this script with its own --global and --prefix in the environment.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|prefix|location)$/i.test(name),
  );
  const { status } = spawnSync("npm", args, {
    cwd: root,
    env: Object.fromEntries(inherited),
    // Standard output is kept for the command that follows.
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} output */
function needsBuilding(output) {
  if (process.argv.includes("--force")) return true;
  const sources = ["src", "scripts/build"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const builtAt = changedAt(output);
  return [...sources, "tsup.config.ts", "package.json", "package-lock.json"].some((path) => changedAt(path) > builtAt);
}

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  npm("ci", "--include=dev", "--include=optional", "--ignore-scripts", "--no-audit", "--no-fund");
}
// The bundler writes the launcher last, so its time marks a finished build.
if (needsBuilding("dist/cli.cjs")) npm("run", "--silent", "bundle");
// The library's declarations take twice as long as the rest.
if (!process.argv.includes("--skip-types") && needsBuilding("dist/index.d.ts")) npm("run", "--silent", "build:types");
