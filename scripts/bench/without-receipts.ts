import { execFileSync } from "node:child_process";
import { cpSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inProject, type Workspace } from "./workspace.ts";

const BUILD_INPUTS = ["src", "scripts/build", "package.json", "tsconfig.json", "tsup.config.ts"];
const STEPS = "src/steps/receipts";
const STAND_IN = `
  import { parseEntries } from "../../domain/diff/entries.ts";
  export * from "./original.ts";
  export async function saveReceipts() {}
  export async function findUnreviewed(ctx, repo, raw) {
    return { entries: parseEntries(raw).map((entry) => ({ ...entry, reviewed: entry.before })) };
  }`;

/** Builds a copy of this checkout that neither looks up nor saves a receipt, and returns the words that start it. */
export function buildWithoutReceipts({ dir }: Workspace): string[] {
  const copy = join(dir, "without-receipts");
  for (const path of BUILD_INPUTS) cpSync(inProject(path), join(copy, path), { recursive: true });
  symlinkSync(inProject("node_modules"), join(copy, "node_modules"));
  renameSync(join(copy, STEPS, "unreviewed.ts"), join(copy, STEPS, "original.ts"));
  writeFileSync(join(copy, STEPS, "unreviewed.ts"), STAND_IN);
  execFileSync(inProject("node_modules/.bin/tsup"), { cwd: copy, stdio: ["ignore", 2, 2] });
  return [process.execPath, join(copy, "dist/cli.cjs")];
}
