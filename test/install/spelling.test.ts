import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { shellWords } from "../../src/system/shell-words.ts";
import { cliCommand, RUNTIME } from "../support/runtime.ts";
import { repo } from "../support/sandbox.ts";
import { commitAndPush } from "./main-job.ts";

test("the brief's command runs this copy, though it is not on PATH", async () => {
  expect(await commitAndPush(repo(), cliCommand())).toContain(cliCommand().at(-1));
});

test.skipIf(RUNTIME === "deno")("a copy on PATH goes by its short name", async () => {
  const r = repo();
  const bin = join(r.env.HOME, "bin");
  mkdirSync(bin);
  symlinkSync(cliCommand().at(-1), join(bin, "scha"));
  const env = { ...r.env, PATH: `${bin}:${r.env.PATH}` };
  expect(await commitAndPush(r, cliCommand(), env)).toMatch(/^scha resume /);
});

test("another program of that name on PATH is not taken for this copy", async () => {
  const r = repo();
  r.hook("scha", "exit 1", "../bin");
  const env = { ...r.env, PATH: `${join(r.dir, "../bin")}:${r.env.PATH}` };
  expect(await commitAndPush(r, cliCommand(), env)).not.toMatch(/^scha /);
});

test("the Deno and npm settings of the repository under review change nothing", async () => {
  const files = { "deno.json": "{ not JSON", "package.json": '{"dependencies": {"absent": "file:absent"}}' };
  const r = repo({ files });
  await commitAndPush(r, cliCommand());
  expect(r.status()).toBe("");
});

test("a POSIX shell gets back every word unchanged", () => {
  const word = fc.string({ unit: fc.constantFrom(..." \n\t'\"\\$`!*?~#&;|<>(){}=%aé") });
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      const printed = execFileSync("/bin/sh", ["-c", `printf '%s\\0' ${shellWords(words, "linux")}`]).toString();
      expect(printed.split("\0").slice(0, -1)).toEqual(words);
    }),
  );
});

test.each([
  ["C:\\Users\\RUNNER~1\\scha.exe", "C:/Users/RUNNER~1/scha.exe"],
  ["C:\\Users\\Ann Lee\\Temp", '"C:/Users/Ann Lee/Temp"'],
  ["\\\\server\\share\\repo", "//server/share/repo"],
  ["a&b", '"a&b"'],
  ["~draft", '"~draft"'],
  ["src\\d+\\.ts", '"src\\d+\\.ts"'],
  ["", '""'],
])("on Windows %j is spelt %s", (word, spelt) => {
  expect(shellWords([word], "win32")).toBe(spelt);
});
