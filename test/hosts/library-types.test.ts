import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const PACKAGE = "node_modules/smart-commit-host-agent";

const CONSUMER = `
import { run } from "smart-commit-host-agent";

const { result } = await run("commit", { repo: ["a", "b"], all: true }, {
  answer: ({ requests }) => Object.fromEntries(requests.map(({ turnId, messages }) => [turnId, messages[0].content])),
});
export const sha: string = result.commits[0].sha;
export const score: number | null = (await run("pull-request review", { url: "…" })).result.score;
await run("resume", { session: "…", "no-push": true });
await run("undo");
export const reviewed: number | null = (await run("review", { range: "main..HEAD", paths: "src" })).result.score;
export const shipped: string | null = (
  await run("ship", { paths: ["a", "b"], push: false, "pull-request": false, signoff: true, split: "hunks" })
).result.commitSha;
export const pushed: boolean = (await run("push", { "force-with-lease": true })).result.didPush;
await run("commit", { amend: true });
await run("rewrite", { base: "HEAD~3", split: "off" });
await run("sync", { onto: "main", merge: true });
export const next: string | null = (await run("status", { wait: true })).result.next;
await run("pull-request address", { "dry-run": true });
await run("pull-request update", { title: "…", ready: true });
await run("pull-request merge", { method: "squash" });
export const written: string = (await run("mcp install", { host: "codex" })).result.files[0].path;
// @ts-expect-error: the text is always returned
await run("ship", { output: "json" });
// @ts-expect-error: no such grain
await run("rewrite", { split: "lines" });
// @ts-expect-error: the server is no call
await run("mcp");
// @ts-expect-error: commit has no such field
result.score;
// @ts-expect-error: no such flag
await run("commit", { psuh: true });
// @ts-expect-error: no such command
await run("comit");
`;

test("the declarations type a consumer that has no other package installed", () => {
  const box = sandbox();
  box.write(`${PACKAGE}/package.json`, readFileSync(inRoot("package.json")));
  execFileSync(process.execPath, [inRoot("scripts/build/types.ts"), box.write(`${PACKAGE}/dist/index.d.ts`, "")]);
  const options = "--noEmit --strict --skipDefaultLibCheck --module nodenext --target es2022".split(" ");
  const args = [inRoot("node_modules/typescript/bin/tsc"), ...options, box.write("consumer.mts", CONSUMER)];
  expect(spawnSync(process.execPath, args, { cwd: box.dir, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
