// How long an agent waits for a hook that has nothing to do, beside a bare start of Node.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));
const RUNS = 41;
const enabled = (mode) => `[committer]\nenabled = true\ntrigger_mode = "${mode}"\n`;
const CASES = [
  { name: "node -e 0", args: ["-e", "0"] },
  { name: "Hook, no committer file" },
  { name: "Hook, not enabled", settings: "[committer]\nenabled = false\n" },
  { name: "Hook, enabled for the other trigger", settings: enabled("agent_sensible") },
  { name: "Hook, enabled, nothing changed", settings: enabled("after_tool") },
];

/** Rows of `{ name, medianMs, timesNode }`. The cases take turns, so that a busy moment slows them all alike. */
export async function benchHook() {
  const scratch = mkdtempSync(join(tmpdir(), "scha-bench-"));
  const env = { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch };
  try {
    const folders = CASES.map(({ settings }, index) => cleanRepository(join(scratch, String(index)), settings, env));
    const rounds = Array.from({ length: RUNS }, () => CASES.map(({ args }, index) => time(args, folders[index], env)));
    const medians = CASES.map((_, index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[RUNS >> 1]);
    return CASES.map(({ name }, index) => ({
      name,
      medianMs: Number(medians[index].toFixed(1)),
      timesNode: Number((medians[index] / medians[0]).toFixed(2)),
    }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function cleanRepository(cwd, settings, env) {
  mkdirSync(cwd);
  const git = (...args) => execFileSync("git", args, { cwd, env, stdio: "ignore" });
  git("init");
  writeFileSync(join(cwd, settings ? ".pi-committer.toml" : "README.md"), settings ?? "# Demo\n");
  git("add", ".");
  git("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "-m", "chore: start");
  return cwd;
}

function time(args = [CLI, "hook", "run", "claude", "tool"], cwd, env) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, input: JSON.stringify({ cwd }) });
  if (status !== 0 || stdout.length > 0) throw new Error(`The hook was not idle: ${stdout}${stderr}`);
  return performance.now() - start;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.table(await benchHook());
