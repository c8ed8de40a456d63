import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { currentDeno, sha256 } from "../../scripts/binary/deno.ts";
import { download } from "../../scripts/binary/online.ts";
import { smokeTest } from "../../scripts/binary/smoke.ts";
import { binaryPath, fileNameOf, findTarget, OUTPUT, ROOT, TARGETS } from "../../scripts/binary/targets.ts";
import { startGateway } from "../support/forge/gateway.ts";
import { RUNTIME } from "../support/runtime.ts";
import { repo, sandbox } from "../support/sandbox.ts";
import { commitAndPush } from "./main-job.ts";

test("dugite has a git for every target, and the release workflow builds each", () => {
  const releases = JSON.parse(readFileSync(join(ROOT, "node_modules/dugite/script/embedded-git.json"), "utf8"));
  const workflow = readFileSync(join(ROOT, ".github/workflows/release.yml"), "utf8");
  for (const { name, platform } of TARGETS) {
    expect(releases[platform].checksum).toMatch(/^[\da-f]{64}$/);
    expect(workflow).toContain(`target: ${name},`);
  }
});

test.each([
  [["--offline", "--target", "plan9-x64"], "Choose from: linux-x64"],
  [["--offline", "--target", "windows-x64"], "Build windows-x64 with internet access"],
  [["--offline", "--online"], "exclude each other"],
])("the build refuses %j", (args, reason) => {
  const { status, stderr } = spawnSync(process.execPath, [join(ROOT, "scripts/binary/build.ts"), ...args]);
  expect(status).toBe(1);
  expect(stderr.toString()).toContain(reason);
});

test("an executable that is only Deno fails its trial", () => {
  expect(() => smokeTest(currentDeno(), join(sandbox().dir, "trial"))).toThrow("failed its trial: its version");
});

test("a download is kept only if it matches its checksum, and then fetched no more", async () => {
  const server = await startGateway(() => ({ status: 200, body: "archive" }));
  onTestFinished(() => server.close());
  const path = join(sandbox().dir, "downloads/git.tar.gz");
  await expect(download({ url: server.url, checksum: sha256("other") }, path)).rejects.toThrow("does not match");
  expect(existsSync(path)).toBe(false);

  const release = { url: server.url, checksum: sha256("archive") };
  for (const _ of ["fetched", "kept"]) expect(String(await download(release, path))).toBe("archive");
  expect(server.requests).toHaveLength(2);
});

describe.runIf(RUNTIME === "binary")("beside the executable", () => {
  test("is its checksum", () => {
    const line = `${sha256(readFileSync(binaryPath()))}  ${fileNameOf(findTarget())}\n`;
    expect(readFileSync(join(OUTPUT, "SHA256SUMS"), "utf8")).toContain(line);
  });

  test("are the licences of its parts", () => {
    const notices = readFileSync(join(OUTPUT, `NOTICES-${findTarget().name}.txt`), "utf8");
    for (const part of [/^Deno .*MIT/m, /^git .*GPL-2/im, /^dugite .*MIT/m, /GNU GENERAL PUBLIC LICENSE/]) {
      expect(notices).toMatch(part);
    }
  });
});

test("the main job runs on a Node that the bytecode was not made for", async () => {
  const r = repo();
  const copy = join(r.dir, "..", "dist");
  cpSync(join(ROOT, "dist"), copy, { recursive: true, filter: (path) => !basename(path).startsWith(process.version) });
  expect(await commitAndPush(r, [process.execPath, join(copy, "cli.cjs")])).toContain(copy);
});
