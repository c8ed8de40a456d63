// These install packages and build the project three times, so they run only under `npm run test:install`.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { currentDeno } from "../../scripts/binary/deno.ts";
import { ROOT } from "../../scripts/binary/targets.ts";
import { repo, sandbox } from "../support/sandbox.ts";
import { commitAndPush, succeed } from "./main-job.ts";

const NAME = "smart-commit-host-agent";

// The user's npm settings apply, but not those that `npm run` took from this checkout.
const NPM_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_config_.*(scripts|prefix)$/.test(name))),
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
  // dugite's script cannot make this folder, so it fails as it would offline, before any download.
  DUGITE_CACHE_DIR: "/dev/null/dugite",
  DENO_NO_UPDATE_CHECK: "1",
};
const npm = (cwd, ...args) => succeed(["npm", ...args], { cwd, env: NPM_ENV });

function emptyProject() {
  const box = sandbox();
  box.write("package.json", '{"private": true, "type": "module"}');
  return box;
}

/** The work tree as it is now, committed to a repository of its own. */
function copyProject(folder) {
  const git = (cwd, ...args) => execFileSync("git", args, { cwd }).toString();
  const names = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const name of names) if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(folder, name));
  git(folder, "init", "-q");
  git(folder, "add", "-A");
  git(folder, "-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-qm", "Copy", "--no-gpg-sign");
}

describe.runIf(import.meta.env.MODE === "install")("install routes", { timeout: 600_000 }, () => {
  let checkout: string;
  const tarball = () => join(checkout, `${NAME}-${version}.tgz`);

  beforeAll(async () => {
    checkout = mkdtempSync(join(tmpdir(), "scha-checkout-"));
    copyProject(checkout);
    await npm(checkout, "run", "tarball");
  });
  afterAll(() => rmSync(checkout, { recursive: true, force: true }));

  test("the checkout, by npm start and by deno task", async () => {
    const options = { cwd: checkout, env: NPM_ENV };
    expect(await npm(checkout, "start", "--silent", "--", "--version")).toBe(`${version}\n`);
    const resolved = await succeed([currentDeno(), "task", "start", "config", "resolve"], options);
    expect(JSON.parse(resolved).runtime.engine).toMatch(/^deno 2\./);
  });

  test("the tarball, where no install script may run", async () => {
    const project = emptyProject();
    await npm(project.dir, "install", "--ignore-scripts", tarball());
    await commitAndPush(repo(), [join(project.dir, "node_modules/.bin", NAME)]);
    expect(project.read(`node_modules/${NAME}/dist/THIRD-PARTY-NOTICES.txt`)).toMatch(/^zod .*MIT/m);
    expect(project.read(`node_modules/${NAME}/LICENSE`)).toContain("MIT License");
  });

  test("the tarball's library, with its types", async () => {
    const project = emptyProject();
    await npm(project.dir, "install", "--omit=optional", tarball());
    const source = `import { run } from "${NAME}";
      const { result } = await run("config resolve", {});
      console.log(result.runtime?.gitSource);
      // @ts-expect-error
      result.runtime?.noSuchField;`;
    project.write("use.ts", source);
    const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node", "--skipLibCheck"];
    const tsc = [join(ROOT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", ...types, "use.ts"];
    await succeed(tsc, { cwd: project.dir });
    expect(await succeed([process.execPath, "use.js"], { cwd: project.dir, env: project.env })).toBe("system\n");
  });

  test("the tarball, globally, when dugite's script fails", async () => {
    const { dir } = sandbox();
    await npm(dir, "install", "--global", "--prefix", dir, tarball());
    const r = repo();
    const env = { ...r.env, PATH: `${join(dir, "bin")}:${r.env.PATH}` };
    expect(await commitAndPush(r, ["scha"], env)).toMatch(/^scha resume /);
  });

  test("the tarball, through npx", async () => {
    const r = repo();
    const env = { ...NPM_ENV, ...r.env, HOME: process.env.HOME, npm_config_cache: join(r.env.HOME, ".npm") };
    await commitAndPush(r, ["npx", "--yes", "--package", tarball(), "scha"], env);
  });

  test("a git URL, into a project", async () => {
    const project = emptyProject();
    await npm(project.dir, "install", `git+file://${checkout}`);
    await commitAndPush(repo(), [join(project.dir, "node_modules/.bin/scha")]);
  });

  test("a git URL, globally", async () => {
    const { dir } = sandbox();
    await npm(dir, "install", "--global", "--install-links", "--prefix", dir, `git+file://${checkout}`);
    await commitAndPush(repo(), [join(dir, "bin/scha")]);
  });

  test("the git in dugite's folder serves a user who has none", async () => {
    const project = emptyProject();
    await npm(project.dir, "install", "--ignore-scripts", tarball());
    const cli = [process.execPath, join(project.dir, "node_modules", NAME, "dist/cli.cjs")];
    const r = repo();
    const env = { ...r.env, PATH: "" };
    const resolveConfig = async () => JSON.parse(await succeed([...cli, "config", "resolve"], { cwd: r.dir, env }));
    expect((await resolveConfig()).warnings.join()).toContain("git was not found on PATH");

    // This machine's git stands in for the download, in the same layout.
    const helpers = r.git("--exec-path");
    const layout = { "bin/git": join(helpers, "git"), "libexec/git-core": helpers };
    for (const [name, target] of Object.entries(layout)) {
      const link = join(project.dir, "node_modules/dugite/git", name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(target, link);
    }
    expect((await resolveConfig()).runtime.gitSource).toBe("bundled");
    await commitAndPush(r, cli, env);
  });
});
