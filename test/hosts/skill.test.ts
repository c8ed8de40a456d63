import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PASS, repo, sandbox } from "../support/sandbox.ts";

const FILES = [".agents", ".claude"].map((folder) => `${folder}/skills/smart-commit/SKILL.md`);
const install = (place, ...args) => place.run(["skill", "install", "--output", "json", ...args]);
const actions = ({ json }) => json.files.map(({ action }) => action);

test("writes one short skill to both folders, and a second run changes nothing", async () => {
  const r = repo();
  expect(actions(await install(r))).toEqual(["created", "created"]);
  expect(r.read(FILES[0])).toBe(r.read(FILES[1]));
  expect(r.read(FILES[0])).toMatch(/^---\nname: smart-commit\ndescription: [^\n:]{50,1024}\n---\n/);
  expect(r.read(FILES[0]).split("\n").length).toBeLessThan(60);
  expect(actions(await install(r))).toEqual(["unchanged", "unchanged"]);
});

test("--user needs no repository", async () => {
  const box = sandbox();
  expect((await install(box, "--user")).json.warnings).toEqual([]);
  expect(readFileSync(join(box.env.HOME, FILES[1]), "utf8")).toContain("-- PATH");
});

test("an edited skill is kept unless --force is given", async () => {
  const r = repo();
  r.write(FILES[1], "My own rules.\n");
  const refused = await install(r);
  expect([refused.code, refused.json.error.hint]).toEqual([3, expect.stringContaining("--force")]);
  expect([existsSync(join(r.dir, FILES[0])), r.read(FILES[1])]).toEqual([false, "My own rules.\n"]);
  expect(actions(await install(r, "--force"))).toEqual(["created", "updated"]);
});

test("the skill's command and the brief's, pasted into a shell, commit in two calls", async () => {
  const r = repo();
  await install(r, "--user");
  r.write("a.txt", "a\n");
  const skill = readFileSync(join(r.env.HOME, FILES[0]), "utf8");
  const options = { cwd: r.dir, env: r.env, encoding: "utf8" };
  const first = spawnSync("sh", ["-c", /^\| Review and commit \| `(.*)`/m.exec(skill)[1]], options);
  expect(first.status).toBe(10);
  const answers = JSON.stringify({ "0001": "feat: add a", "0002": PASS });
  execFileSync("sh", ["-c", `${/^.* <<'EOF'$/m.exec(first.stdout)[0]}\n${answers}\nEOF`], options);
  expect(r.subjects()[0]).toBe("feat: add a");
});
