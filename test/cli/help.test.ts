import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const printed = async (...words) => (await sandbox().run(words)).stdout;

test("the overview fits one screen, with the everyday commands first", async () => {
  const help = await printed("--help");
  const lines = help.trimEnd().split("\n");
  expect(lines.length).toBeLessThanOrEqual(32);
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(100);
  expect(help).toMatch(/^ {2}commit .*^ {2}sync .*bridge .*hook install/ms);
  expect([await printed(), await printed("help"), await printed("-h")]).toEqual([help, help, help]);
});

test("a command's help is the same however it is asked for", async () => {
  const help = await printed("pull-request", "review", "--help");
  expect(help).toContain("scha pull-request review [OPTIONS] <URL>");
  expect([await printed("help", "pr", "review"), await printed("pr", "review", "x", "-h")]).toEqual([help, help]);
  expect(await printed("review", "--help")).toContain("scha review [OPTIONS] [RANGE] [-- PATH…]");
});

test("a group's help lists its commands, and an unknown name is an error", async () => {
  expect(await printed("pr", "--help")).toMatch(/pull-request create .*\n {2}pull-request review URL/);
  expect(await printed("help", "mcp")).toContain("mcp install HOST");
  const { code, stdout } = await sandbox().run(["help", "comit"]);
  expect([code, stdout]).toEqual([3, expect.stringContaining("Did you mean commit?")]);
});

test("a command that prints text refuses its arguments in text, unless JSON is asked for", async () => {
  expect(await printed("rewrite", "main", "--root")).toMatch(/^CONFIG_ERROR: --root and BASE cannot be used together/);
  expect(await printed("sync", "--set", "nope=1")).toMatch(/^CONFIG_ERROR/);
  for (const words of [
    ["sync", "--nope", "--output=json"],
    ["sync", "--set", "nope=1", "--output", "json"],
    ["commit", "--nope"],
  ]) {
    expect(JSON.parse(await printed(...words)).error.code).toBe("CONFIG_ERROR");
  }
});
