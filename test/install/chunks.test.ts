import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { devDependencies } from "../../package.json";
import { ROOT } from "../../scripts/binary/targets.ts";
import { packageFolders } from "../../scripts/build/notices.ts";
import { RUNTIME } from "../support/runtime.ts";
import { repo } from "../support/sandbox.ts";

const read = (name) => readFileSync(join(ROOT, "dist", name), "utf8");
const packagesIn = (chunks) =>
  packageFolders(chunks.flatMap((chunk) => JSON.parse(read(`${chunk}.map`)).sources)).map((folder) =>
    folder.split("node_modules/").at(-1),
  );

describe.runIf(RUNTIME === "node")("the bundle", () => {
  test("loads no library but the logger and the answer's validator on the way to a commit", async () => {
    const r = repo();
    r.stage({ "greeting.txt": "Hello\n" });
    expect((await r.answer(await r.bridge(["--no-push"]))).code).toBe(0);
    // The cache has an entry for each chunk that a run loaded, named "…-LENGTH-CHUNK".
    const entries = readdirSync(join(r.env.HOME, ".cache/smart-commit-host-agent/bytecode"));
    const loadedBy = (command) => entries.flatMap((name) => new RegExp(`-${command}-\\d+-(.+)`).exec(name)?.[1] ?? []);
    expect(loadedBy("bridge")).toContain("start.cjs");
    expect(packagesIn(loadedBy("bridge")).filter((name) => name !== "consola")).toEqual([]);
    expect(packagesIn(loadedBy("resume")).filter((name) => name !== "consola")).toEqual(["zod"]);
  });

  test("has a notice for every dependency in it, and names no folder of the machine that built it", () => {
    const maps = readdirSync(join(ROOT, "dist")).filter((name) => name.endsWith(".js.map"));
    const noticed = [...read("THIRD-PARTY-NOTICES.txt").matchAll(/^=+\n(\S+) \S+ \(/gm)].map(([, name]) => name);
    const inlined = packagesIn(maps.map((name) => basename(name, ".map"))).filter((name) => name in devDependencies);
    expect(inlined).toContain("zod");
    expect(noticed).toEqual(expect.arrayContaining(inlined));
    expect(maps.filter((name) => read(name).includes(ROOT))).toEqual([]);
  });
});
