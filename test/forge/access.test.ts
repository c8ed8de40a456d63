import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, describe, expect, it } from "vitest";
import { parsePullRequestUrl, parseRemote } from "../../src/forge/access/location.ts";
import { resolveAccess } from "../../src/forge/access/resolve.ts";
import type { ForgeSettings } from "../../src/forge/access/site.ts";
import type { Environment } from "../../src/system/environment.ts";

// Deciding access sends no request, so these host names are never contacted.

const scratch = mkdtempSync(join(tmpdir(), "access-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A PATH that holds only these shell scripts. */
function programs(scripts: Record<string, string>): string {
  const folder = mkdtempSync(join(scratch, "bin-"));
  for (const [name, body] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return folder;
}

async function decide(target: string, given: Partial<ForgeSettings>, env: Environment = {}, pushesTo = target) {
  const link = parsePullRequestUrl(target);
  const { access, refusal } = await resolveAccess({
    settings: { provider: "auto", apiBaseUrl: "", remoteHost: "", authToken: "", ...given },
    env: { PATH: scratch, ...env },
    location: link?.location ?? parseRemote(target),
    pushRemote: parsePullRequestUrl(pushesTo) ? undefined : parseRemote(pushesTo),
  });
  return access
    ? `${access.site.provider} ${access.site.apiUrl} ${access.project} ${access.token}`
    : `${refusal.code}: ${refusal.message} ${refusal.hint}`;
}

describe("a configured token", () => {
  it.each<[string, Partial<ForgeSettings>, string]>([
    ["git@github.com:o/r.git", {}, "github https://api.github.com o/r"],
    ["ssh://git@ssh.github.com:443/o/r", {}, "github https://api.github.com o/r"],
    ["http://user:pw@github.com/o/r.git/", {}, "github https://api.github.com o/r"],
    ["https://gitlab.com/g/sub/p/-/merge_requests/7/diffs", {}, "gitlab https://gitlab.com/api/v4 g/sub/p"],
    ["https://github.com/o/r/pull/1", { apiBaseUrl: "https://api.github.com/" }, "github https://api.github.com o/r"],
    ["acme@acme.ghe.com:o/r.git", { remoteHost: "acme.ghe.com" }, "github https://api.acme.ghe.com o/r"],
    ["ssh://git@code.test:2222/o/r.git", { provider: "github" }, "github https://code.test/api/v3 o/r"],
    ["http://code.test:3000/git/o/r.git", { provider: "gitea" }, "gitea http://code.test:3000/git/api/v1 o/r"],
    [
      "https://code.test/lab/g/p.git",
      { apiBaseUrl: "https://code.test/lab/api/v4" },
      "gitlab https://code.test/lab/api/v4 g/p",
    ],
    ["https://code.test/o/r/pulls/3", { remoteHost: "Code.Test" }, "gitea https://code.test/api/v1 o/r"],
    ["http://code.test/o/r/pull/3", { remoteHost: "code.test" }, "github https://code.test/api/v3 o/r"],
    ["http://gitlab.test:8080/g/p.git", { remoteHost: "gitlab.test" }, "gitlab http://gitlab.test:8080/api/v4 g/p"],
    [
      "git@ssh.test:g/p.git",
      { remoteHost: "ssh.test", apiBaseUrl: "https://web.test/api/v4" },
      "gitlab https://web.test/api/v4 g/p",
    ],
    ["git@github.com:o/r.git", { apiBaseUrl: "http://127.0.0.1:9" }, "github http://127.0.0.1:9 o/r"],
    ["", { provider: "gitlab" }, "gitlab https://gitlab.com/api/v4 "],
  ])("reaches %s with %j", async (target, settings, expected) => {
    expect(await decide(target, { authToken: " T\n", ...settings })).toBe(`${expected} T`);
  });

  it.each<[string, Partial<ForgeSettings>]>([
    ["git@code.test:o/r.git", {}],
    ["git@gitlab.evil.test:o/r.git", {}],
    ["https://github.com.evil.test/o/r/pull/1", {}],
    ["https://github.com@evil.test/o/r/pull/1", {}],
    ["https://github.com:8443/o/r/pull/1", {}],
    ["https://code.test/o/r/pull/1", { provider: "github" }],
    ["https://github.com/o/r/pull/1", { provider: "gitea" }],
    ["https://github.com/o/r/pull/1", { authToken: "glpat-abc" }],
    ["git@gitlab.com:o/r.git", { authToken: "github_pat_abc" }],
    ["https://github.com/o/r/pull/1", { remoteHost: "code.test" }],
    ["https://code.test:444/o/r/pull/1", { remoteHost: "code.test" }],
    ["git@github.com:o/r.git", { apiBaseUrl: "http://127.0.0.1:9/api/v1" }],
    ["https://evil.test/o/r/pull/1", { apiBaseUrl: "http://127.0.0.1:9/api/v3" }],
  ])("is kept from %s with %j", async (target, settings) => {
    expect(await decide(target, { authToken: "T", ...settings })).toMatch(/^CONFIG_ERROR: .*pullRequest\.remoteHost/);
  });

  it("reaches a link on the push remote's host when the provider is set", async () => {
    const decided = await decide(
      "https://code.test/o/r/pull/1",
      { authToken: "T", provider: "github" },
      {},
      "git@code.test:me/r",
    );
    expect(decided).toBe("github https://code.test/api/v3 o/r T");
  });

  it("asks for the provider of a host that shows none", async () => {
    expect(await decide("git@code.test:o/r", { authToken: "T", remoteHost: "code.test" })).toContain(
      "pullRequest.provider",
    );
  });

  it("asks for the host and the provider together", async () => {
    expect(await decide("git@code.test:o/r", { authToken: "T" })).toMatch(
      /remoteHost to code\.test.*pullRequest\.provider/,
    );
  });

  it("refuses a malformed token or address without quoting it", async () => {
    await expect(decide("git@github.com:o/r", { authToken: "sec\nret" })).rejects.toThrow(/^(?!.*ret).*character/);
    await expect(decide("", { apiBaseUrl: "https://me:hunter2@code.test" })).rejects.toThrow(
      /^(?!.*hunter2).*apiBaseUrl/,
    );
  });

  it("looks through an SSH alias, but not through a jump host", async () => {
    const PATH = programs({
      ssh: 'case "$2" in work) echo "hostname ssh.github.com";; *) echo "hostname 10.0.0.1";; esac',
    });
    expect(await decide("git@work:o/r", { authToken: "T" }, { PATH })).toBe("github https://api.github.com o/r T");
    expect(await decide("git@code.test:o/r", { authToken: "T", provider: "gitlab" }, { PATH })).toContain(
      "//code.test/",
    );
  });
});

describe("with no token set", () => {
  const variables = { GH_TOKEN: "gh", GH_ENTERPRISE_TOKEN: "ghes", GITLAB_TOKEN: "gl", GITEA_TOKEN: "tea" };

  it.each<[string, Partial<ForgeSettings>, Environment, string]>([
    ["git@github.com:o/r", {}, {}, "gh"],
    ["git@gitlab.com:o/r", {}, {}, "gl"],
    ["git@code.test:o/r", {}, { GH_HOST: "code.test" }, "ghes"],
    ["git@code.test:o/r", {}, { GITLAB_HOST: "https://code.test" }, "gl"],
    ["git@code.test:o/r", { provider: "gitea", remoteHost: "code.test" }, {}, "tea"],
    ["git@code.test:o/r", {}, { GITHUB_TOKEN: "job", GITHUB_SERVER_URL: "https://code.test" }, "job"],
  ])("%s with %j and %j uses %s", async (target, settings, env, token) => {
    expect((await decide(target, settings, { ...variables, ...env })).split(" ").at(-1)).toBe(token);
  });

  it.each<[string, Partial<ForgeSettings>, Environment]>([
    ["git@code.test:o/r", { provider: "github" }, variables],
    ["git@gitea.test:o/r", {}, variables],
    ["git@other.ghe.com:o/r", {}, variables],
    ["git@code.test:o/r", { provider: "gitlab", remoteHost: "code.test" }, variables],
    ["git@gitlab.com:o/r", {}, { GITLAB_TOKEN: "gl", GITLAB_HOST: "code.test" }],
    ["git@github.com:o/r", {}, { GITHUB_TOKEN: "job", GITHUB_SERVER_URL: "https://code.test" }],
  ])("%s with %j gets no other host's variable", async (target, settings, env) => {
    expect(await decide(target, settings, env)).toContain("pullRequest.authToken is required");
  });

  it("borrows the gh or glab login of that host only", async () => {
    const PATH = programs({
      gh: '[ -n "$GH_ENTERPRISE_TOKEN" ] && echo "$GH_ENTERPRISE_TOKEN" && exit; [ "$4" = hub.test ] && echo login',
      glab: '[ -n "$GITLAB_TOKEN" ] && echo "$GITLAB_TOKEN" && exit; [ "$5" = lab.test ] && echo login || echo global',
    });
    const env = { ...variables, PATH };
    expect(await decide("git@hub.test:o/r", {}, env)).toBe("github https://hub.test/api/v3 o/r login");
    expect(await decide("git@lab.test:o/r", {}, env)).toBe("gitlab https://lab.test/api/v4 o/r login");
    expect(await decide("git@evil.test:o/r", {}, env)).toContain("pullRequest.authToken is required");
  });

  it("has glab renew the token of a browser login, and leaves a personal token alone", async () => {
    const PATH = programs({
      glab: `case "$*" in
        "config get is_oauth2 --host gitlab.com") echo true;;
        "config get token --host "*) echo stored;;
        "auth git-credential get") read -r _; read -r host; echo "username=oauth2"; echo "password=renewed-$host";;
      esac`,
    });
    expect(await decide("git@gitlab.com:o/r", {}, { PATH })).toMatch(/ renewed-host=gitlab\.com$/);
    expect(await decide("git@lab.test:o/r", {}, { PATH })).toMatch(/ stored$/);
  });

  it.each([
    ["git@code.test:o/r.git", "https://code.test"],
    ["http://code.test:3000/git/o/r.git", "http://code.test:3000/git"],
    ["http://code.test:3000/o/r/pulls/1", "http://code.test:3000"],
  ])("one hint names every setting that %s needs", async (target, web) => {
    const refusal = await decide(target, {});
    const remoteHost = /remoteHost to (\S+)/.exec(refusal)?.[1];
    const provider = refusal.includes("pullRequest.provider") ? "gitea" : "auto";
    expect(refusal).toContain("SMART_COMMIT_PULL_REQUEST_AUTH_TOKEN");
    expect(await decide(target, { remoteHost, provider, authToken: "T" })).toBe(`gitea ${web}/api/v1 o/r T`);
  });

  it("starts no process for a local remote", async () => {
    const trace = join(scratch, "ran");
    const PATH = programs({ gh: `: > ${trace}`, glab: `: > ${trace}`, ssh: `: > ${trace}` });
    expect(await decide("/srv/git/r.git", {}, { PATH })).toContain("No forge is known");
    expect(existsSync(trace)).toBe(false);
  });
});

it("decides access without loading any library", async () => {
  const entryPoints = ["src/forge/access/resolve.ts"];
  const { metafile } = await build({ entryPoints, bundle: true, write: false, metafile: true, platform: "node" });
  expect(Object.keys(metafile.inputs).filter((path) => path.includes("node_modules"))).toEqual([]);
});
