import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/commands/catalog.ts";
import { contentsOf } from "../support/faults.ts";
import { repo, sandbox } from "../support/sandbox.ts";

test("--version is the bare number, and --help names every command in full", async () => {
  const box = sandbox();
  expect((await box.run(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  const { stdout } = await box.run(["--help"]);
  for (const word of [...Object.keys(COMMANDS), "--review-only", "--set"]) expect(stdout).toContain(word);
  expect((await box.run(["commit", "--help"])).stdout).toContain("--verbatim");
});

test.each([
  ["bridge --repo . --no-psuh", "Did you mean --no-push?"],
  ["bridge --repo . no-push", "Did you mean --no-push?"],
  ["bridge --repo . --no-push=false", "takes no value"],
  ["bridge --repo --dry-run", "--repo needs a value"],
  ["bridge --repo . --push --no-push", "cannot be used together"],
  ["bridge --repo . --repo ..", "given twice"],
  ["bridge --repo . --split lines", "auto, off, files, hunks"],
  ["bridge --repo . --api-key=hunter2", "does not use LLM connection flags such as --api-key."],
  ["bridge --repo . --set git.autopsh=false", "Did you mean git.autoPush?"],
  ["bridge --repo . --set pullRequest.authToken=x", "cannot set"],
  ["bridge --repo . --config missing.json", "missing.json"],
  ["bridge --repo . --config /dev/zero", "over the limit"],
  ["bridge --repo . --answer -", "needs a session"],
  ["bridge --repo . --session nowhere", "no session"],
  ["bridge --repo ../home", "not a git repository"],
  ["bridge --repo nowhere", "not a folder"],
  ["schema print", "requires --target"],
  ["brigde", "Did you mean bridge?"],
  ["resume", "requires SESSION"],
  ["resume nowhere", "no session"],
  ["schema print --target brigde", "Did you mean bridge?"],
])("%s is one JSON error and changes nothing", async (line, cause) => {
  const r = repo();
  r.write("a.txt", "a\n");
  const before = contentsOf(join(r.dir, ".."));
  const { code, json } = await r.run(line.split(" "));
  expect([code, json.status, json.error.code]).toEqual([3, "error", "CONFIG_ERROR"]);
  expect(`${json.error.message} ${json.error.hint}`).toContain(cause);
  expect(
    Object.keys(contentsOf(join(r.dir, ".."))).filter((path) => !(path in before) && !path.includes("/.cache/")),
  ).toEqual([]);
  expect(r.status()).toBe("?? a.txt");
});

test("a damaged session, or one of a later format, is refused by name", async () => {
  const r = repo();
  const pause = await r.run(["host-agent", "probe", "--session-base", "s"]);
  const inSession = (name) => join(pause.json.sessionPath.slice(r.dir.length), name);
  expect((await r.bridge(["--session", pause.json.sessionPath])).json.error.message).toContain(
    "belongs to host-agent probe",
  );
  r.write(inSession("journal.jsonl"), "garbage\n");
  expect((await r.resume(pause)).json.error.message).toContain("damaged");
  r.write(inSession("session.json"), '{"version": 99}');
  expect((await r.resume(pause)).json.error.message).toContain("format 99");
});

test("every command with a result has a schema, and none has a connection field", async () => {
  const box = sandbox();
  for (const name of Object.keys(COMMANDS).filter((name) => COMMANDS[name].schema)) {
    const { stdout } = await box.run(["schema", "print", "--target", name.replaceAll(" ", "-")]);
    expect(stdout).toContain('"schemaVersion"');
    expect(stdout).not.toContain('"connection"');
  }
});

test("a new default session prunes old ones and keeps recent ones", async () => {
  const box = sandbox();
  const probe = async () => (await box.run(["host-agent", "probe"])).json.sessionPath;
  const [old, recent] = [await probe(), await probe()];
  utimesSync(old, 0, 0);
  await probe();
  expect([existsSync(old), existsSync(recent)]).toEqual([false, true]);
});
