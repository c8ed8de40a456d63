import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startGitHub } from "../support/forge/index.ts";
import { cliCommand, RUNTIME } from "../support/runtime.ts";
import { repo, sandbox } from "../support/sandbox.ts";
import { succeed } from "./main-job.ts";

const RESOLVE = ["config", "resolve"];
const cacheOf = ({ env }) => join(env.HOME, ".cache/smart-commit-host-agent/bytecode");
const entriesOf = (box) =>
  readdirSync(cacheOf(box))
    .filter((name) => name.endsWith(".cjs"))
    .map((name) => join(cacheOf(box), name));
/** An entry is replaced by a rename, which gives it a new inode. */
const inodesOf = (box) => entriesOf(box).map((path) => statSync(path).ino);

async function warmed() {
  const box = sandbox();
  const { stdout } = await box.run(RESOLVE);
  return { box, first: { code: 0, stdout, stderr: "" } };
}

describe.runIf(RUNTIME === "node")("the bytecode cache", () => {
  test("is private, written by the first run and accepted by the next", async () => {
    const { box, first } = await warmed();
    const inodes = inodesOf(box);
    expect(inodes.length).toBeGreaterThan(1);
    expect(statSync(cacheOf(box)).mode & 0o777).toBe(0o700);
    expect(await box.run(RESOLVE)).toMatchObject(first);
    expect(inodesOf(box)).toEqual(inodes);
  });

  test("is accepted after a run that changed V8's flags to reach a forge", async () => {
    const forge = await startGitHub();
    onTestFinished(() => forge.stop());
    const { token } = await forge.addUser("alice");
    const r = repo();
    r.git("remote", "add", "origin", `${forge.url}/alice/demo.git`);
    const list = () =>
      r.run(["my-pull-request", "list", "--pull-request-api-base-url", forge.apiUrl], {
        env: { SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN: token },
      });
    expect((await list()).code).toBe(0);
    const inodes = inodesOf(r);
    await list();
    expect(inodesOf(r)).toEqual(inodes);
  });

  test.each([
    ["cut short", (bytes) => bytes.subarray(0, bytes.length - 101)],
    ["emptied", () => ""],
    ["overwritten in the middle", (bytes) => bytes.fill(0xff, bytes.length >> 1, (bytes.length >> 1) + 50)],
  ])("is replaced when it was %s", async (_, damage) => {
    const { box, first } = await warmed();
    for (const path of entriesOf(box)) writeFileSync(path, damage(readFileSync(path)));
    const [damaged] = inodesOf(box);
    expect(await box.run(RESOLVE)).toMatchObject(first);
    expect(inodesOf(box)[0]).not.toBe(damaged);
  });

  test("is not trusted once others can write to it", async () => {
    const { box } = await warmed();
    for (const path of entriesOf(box)) chmodSync(path, 0o666);
    await box.run(RESOLVE);
    expect(entriesOf(box).filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });

  test("does not outlive an edit of the program that keeps its length", async () => {
    const box = sandbox();
    const [node, script] = cliCommand();
    cpSync(dirname(script), join(box.dir, "dist"), { recursive: true, filter: (path) => !path.endsWith(".map") });
    const resolve = () => succeed([node, "dist/cli.cjs", ...RESOLVE], { cwd: box.dir, env: box.env });
    expect(await resolve()).toContain('"gitSource"');
    for (const name of readdirSync(join(box.dir, "dist")).filter((file) => file.endsWith(".cjs"))) {
      box.write(`dist/${name}`, box.read(`dist/${name}`).replaceAll("gitSource", "gitOrigin"));
    }
    expect(await resolve()).toContain('"gitOrigin"');
  });

  // Node's recursive mkdir never returns under /proc.
  test.each(["/dev/null/cache", "/proc/missing"])("does no harm where it cannot be written: %s", async (path) => {
    expect(await sandbox({ XDG_CACHE_HOME: path }).run(RESOLVE)).toMatchObject({ code: 0, stderr: "" });
  });

  test("obeys NODE_DISABLE_COMPILE_CACHE", async () => {
    const box = sandbox({ NODE_DISABLE_COMPILE_CACHE: "1" });
    expect((await box.run(RESOLVE)).code).toBe(0);
    expect(existsSync(cacheOf(box))).toBe(false);
  });

  test("does not show in a home folder that is a work tree", async () => {
    const r = repo();
    await r.run(RESOLVE, { env: { HOME: r.dir } });
    expect(entriesOf({ env: { HOME: r.dir } })).not.toEqual([]);
    expect(r.status()).toBe("");
  });
});
