import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/binary/targets.ts";
import { repo } from "../support/sandbox.ts";

test("the stack of an unexpected error names the line of the source that failed", async () => {
  const r = repo();
  r.stage({ "a.txt": "a\n" });
  const { code, stderr } = await r.run(["review"], { env: { TMPDIR: r.write("../not-a-folder", "") } });
  expect(code).toBe(4);
  const [, file, line] = /(src\/system\/[\w-]+\.ts):(\d+):\d+/.exec(stderr) ?? [];
  expect(file, stderr).toBeDefined();
  expect(readFileSync(join(ROOT, file), "utf8").split("\n")[line - 1]).toContain("mkdirSync(");
});
