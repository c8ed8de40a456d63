import { describe, expect, test } from "vitest";
import { eventually, PI, project, spawnPi, startPi, write } from "../support/pi/session.ts";
import { sandbox } from "../support/sandbox.ts";

describe.skipIf(!PI)("in the real pi", () => {
  test("/commit splits every change in one model call, and leaves excluded files", async () => {
    const r = project('exclude_patterns = ["*.log"]');
    const pi = await startPi(r);
    await pi.say("/commit");
    expect(pi.notices()).toEqual(["There is nothing to commit."]);

    r.stage({ "a.txt": "a\n" });
    for (const path of ["b.txt", "debug.log"]) r.write(path, "b\n");
    await pi.say("/commit mention the alphabet");
    expect([r.subjects().slice(0, 2), r.status()]).toEqual([["feat: add b.txt", "feat: add a.txt"], "?? debug.log"]);
    expect(pi.model.briefs).toEqual([{ model: "main", text: expect.stringContaining("mention the alphabet") }]);
    expect(pi.notices().at(-1)).toMatch(/^✓ Commit complete: 2 commit\(s\) — \w{7} feat: add a\.txt/);
  });

  test("subagent_model, /commit-model and /commit-config", async () => {
    const r = project('subagent_model = "stub/small"');
    const pi = await startPi(r);
    const modelOfCommit = async (path) => {
      r.write(path, "text\n");
      await pi.say("/commit");
      return pi.model.briefs.at(-1).model;
    };
    expect(await modelOfCommit("a.txt")).toBe("small");

    r.commit({ ".pi-committer.toml": '[committer]\nsubagent_model = "stub/gone"\n' });
    expect(await modelOfCommit("b.txt")).toBe("main");
    await pi.notice(/^DIAG: pi has no model stub\/gone/);

    const choosing = pi.say("/commit-model");
    const { id, options } = await eventually(() => pi.shown("select")[0]);
    expect(options.slice(1)).toEqual(["stub/main", "stub/small"]);
    pi.send({ type: "extension_ui_response", id, value: "stub/small" });
    await choosing;
    expect(await modelOfCommit("c.txt")).toBe("small");

    await pi.say("/commit-config");
    expect(pi.notices().at(-1)).toContain('subagent_model = "stub/gone"');
    r.write(".pi-committer.toml", "[committer]\nenable = true\n");
    await pi.say("/commit-config");
    expect(pi.notices().at(-1)).toContain("Unknown key enable");
  });

  test("commit_changes takes a message or a verbatim one, and refuses a wrong one", async () => {
    const r = project();
    const pi = await startPi(r);
    await pi.say("Save it.", [write("a.txt"), ["commit_changes", { message: "mention the letter" }]]);
    await pi.say("Save it.", [write("b.txt"), ["commit_changes", { verbatim: "fix(b): my $exact `words`" }]]);
    await pi.say("Save it.", [write("c.txt"), ["commit_changes", { verbatim: "did stuff" }]]);
    expect([r.subjects().slice(0, 2), r.status()]).toEqual([
      ["fix(b): my $exact `words`", "feat: add the file"],
      "?? c.txt",
    ]);
    expect(pi.model.briefs).toEqual([{ model: "main", text: expect.stringContaining("mention the letter") }]);
    expect(pi.toolResults().map(({ isError }) => isError)).toEqual([false, false, true]);
  });

  test("commits in each repository that the agent wrote to, and not in one that it only read", async () => {
    const box = sandbox();
    const [own, written, read] = ["own", "written", "read"].map((name) => box.repo(name));
    read.write("c.txt", "c\n");
    const pi = await startPi(own);
    const calls = [
      write("a.txt"),
      write("../written/src/b.txt"),
      write("../loose.md"),
      ["read", { path: "../read/c.txt" }],
    ];
    await pi.say("Work.", calls, [["commit_changes", {}]]);
    expect([own, written, read].map((r) => [r.subjects().length, r.status()])).toEqual([
      [2, ""],
      [2, ""],
      [1, "?? c.txt"],
    ]);
    expect(pi.model.briefs).toHaveLength(1);
  });

  test("a failing model blocks the commit, unless the deterministic fallback is on", async () => {
    const r = project();
    const pi = await startPi(r);
    pi.model.answer = () => {
      throw new Error("No credit left.");
    };
    r.write("retry.js", "export const retryCount = 3;\n");
    await pi.say("/commit");
    expect(pi.notices()).toEqual([
      expect.stringMatching(/^DIAG: .*No credit/),
      expect.stringMatching(/^Commit failed/),
    ]);
    expect(r.status()).toBe("?? retry.js");

    r.write(".pi-committer.toml", '[committer]\ndeterministic_fallback = true\nexclude_patterns = ["*.toml"]\n');
    await pi.say("/commit");
    expect(r.subjects()[0]).toContain("retryCount");
    await pi.notice(/^DIAG: .*made from the diff/);
  });

  test("in print mode even a large commit is made before pi exits", async () => {
    const r = project("async_threshold = 1");
    r.write("a.txt", "a\n");
    const { child, exited } = await spawnPi(r, ["-p", "/commit"]);
    child.stdin.end();
    expect([(await exited)[0], r.subjects()[0]]).toEqual([0, "feat: add the file"]);
  });
});
