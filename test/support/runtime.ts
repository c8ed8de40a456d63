import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { currentDeno } from "../../scripts/binary/deno.ts";
import { binaryPath } from "../../scripts/binary/targets.ts";
import { requireFromConda } from "../../scripts/conda.ts";

/** What runs the CLI under test: `node`, `deno` or `binary`. */
export const RUNTIME = process.env.SCHA_TEST_RUNTIME || "node";

const SCRIPT = fileURLToPath(new URL(`../../dist/cli.${RUNTIME === "node" ? "cjs" : "js"}`, import.meta.url));

/** The words that start the built CLI. */
export function cliCommand() {
  if (RUNTIME === "node") return [process.execPath, SCRIPT];
  if (RUNTIME === "deno") return [currentDeno(), "run", "-A", "--no-config", SCRIPT];
  if (RUNTIME !== "binary") {
    throw new Error(`SCHA_TEST_RUNTIME is "${RUNTIME}". Use node, deno or binary.`);
  }
  if (!existsSync(binaryPath())) throw new Error(`${binaryPath()} is missing. Run \`npm run build:binary\` first.`);
  return [binaryPath()];
}

/** Node stops its clock at FIXED_NOW through a preloaded module. Deno ignores those, so there libfaketime does it. */
export function withFixedClock(env) {
  if (RUNTIME === "node" || !env.FIXED_NOW) return env;
  return {
    ...env,
    LD_PRELOAD: join(requireFromConda("libfaketime"), "lib/faketime/libfaketimeMT.so.1"),
    FAKETIME: String(Date.parse(env.FIXED_NOW) / 1000),
    FAKETIME_FMT: "%s",
    DONT_FAKE_MONOTONIC: "1",
    NO_FAKE_STAT: "1",
  };
}
