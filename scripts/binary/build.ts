// npm run build:binary -- [--target NAME|all]... [--online | --offline]
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { NOTICES_FILE, notice } from "../build/notices.ts";
import { type Built, sha256 } from "./deno.ts";
import { buildOffline } from "./offline.ts";
import { buildOnline, whyOffline } from "./online.ts";
import { smokeTest } from "./smoke.ts";
import { binaryPath, fileNameOf, findTarget, isThisMachine, OUTPUT, ROOT, TARGETS, type Target } from "./targets.ts";

const OPTIONS = {
  target: { type: "string", multiple: true },
  online: { type: "boolean" },
  offline: { type: "boolean" },
} as const;

type Route = (target: Target, scratch: string, output: string) => Promise<Built>;

async function main(): Promise<void> {
  const { values: route } = parseArgs({ options: OPTIONS });
  const names = route.target ?? [findTarget().name];
  if (route.online && route.offline)
    throw new Error("--online and --offline exclude each other. Give one, or neither.");
  for (const target of names.includes("all") ? TARGETS : names.map((name) => findTarget(name))) {
    // Outside the checkout, so that Deno does not embed its node_modules.
    const scratch = mkdtempSync(join(tmpdir(), "scha-build-"));
    try {
      await build(target, chooseRoute(route, target, scratch), scratch);
    } finally {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

function chooseRoute(
  { online, offline }: { online?: boolean; offline?: boolean },
  target: Target,
  scratch: string,
): Route {
  if (online || offline) return online ? buildOnline : buildOffline;
  const reason = whyOffline(target, scratch);
  if (!reason) return buildOnline;
  console.error(`Deno could not get its runtime, so this is an offline build.\n${reason}\n`);
  return buildOffline;
}

async function build(target: Target, route: Route, scratch: string): Promise<void> {
  const draft = join(scratch, fileNameOf(target));
  const built = await route(target, scratch, draft);
  if (isThisMachine(target)) smokeTest(draft, join(scratch, "trial"));
  publish(draft, binaryPath(target));
  writeFileSync(join(OUTPUT, `NOTICES-${target.name}.txt`), noticesFor(built));
  writeChecksums();
  const trial = isThisMachine(target) ? "it reviewed, committed and pushed" : "NOT RUN: it is for another platform";
  console.error(`Built ${relative(ROOT, binaryPath(target))} with Deno ${built.denoVersion}; ${trial}.`);
}

// By a rename, because the old file may be running.
function publish(draft: string, path: string): void {
  mkdirSync(OUTPUT, { recursive: true });
  copyFileSync(draft, `${path}.new`);
  chmodSync(`${path}.new`, 0o755);
  renameSync(`${path}.new`, path);
}

function noticesFor({ denoVersion, gitNotices }: Built): string {
  const read = (path: string): string => readFileSync(join(ROOT, path), "utf8");
  const denoParts = `Deno holds V8 (BSD-3-Clause) and Rust crates: https://github.com/denoland/deno/tree/v${denoVersion}`;
  return [
    notice("smart-commit-host-agent (MIT)", read("LICENSE")),
    read(NOTICES_FILE),
    notice(`Deno ${denoVersion} (MIT)`, denoParts, read("node_modules/deno/LICENSE")),
    ...gitNotices,
  ].join("\n");
}

function writeChecksums(): void {
  const present = TARGETS.filter((target) => existsSync(binaryPath(target)));
  const lines = present.map((target) => `${sha256(readFileSync(binaryPath(target)))}  ${fileNameOf(target)}\n`);
  writeFileSync(join(OUTPUT, "SHA256SUMS"), lines.join(""));
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
