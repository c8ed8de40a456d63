import { describe, expect, test } from "vitest";
import { PI, project, startPi, write } from "../support/pi/session.ts";

const goal = (status, id) => ["set_goal", { status, id }];

describe.skipIf(!PI)("in the real pi", () => {
  test.each([
    ["after_tool", true, ["feat: add the file", "feat: add the file"]],
    ["agent_sensible", true, ["feat: add b.txt", "feat: add a.txt"]],
    ["manual", true, []],
    ["agent_sensible", false, []],
  ])("%s, enabled = %s", async (mode, enabled, subjects) => {
    const r = project(`enabled = ${enabled}`, `trigger_mode = "${mode}"`);
    const pi = await startPi(r);
    await pi.say("Work.", [write("a.txt")], [write("b.txt")], [goal("complete")]);
    expect(r.subjects().slice(0, -1)).toEqual(subjects);
  });

  test("on_goal commits once when the goal completes, and the tool defers to it", async () => {
    const r = project("enabled = true", "defer_to_goal_audit = true");
    const pi = await startPi(r);
    await pi.say("Start.", [goal("active"), write("a.txt")], [["commit_changes", {}]]);
    expect([pi.toolResults()[0].text, r.status()]).toEqual([expect.stringMatching(/^Deferred/), "?? a.txt"]);

    await pi.say("Finish.", [goal("complete")], [write("b.txt")], [goal("complete")]);
    expect([r.subjects()[0], r.status()]).toEqual(["feat: add the file", "?? b.txt"]);
    await pi.say("Save it.", [["commit_changes", {}]]);
    expect(r.status()).toBe("");
  });

  test("the tool defers while any goal is not complete, and not to one that was cleared", async () => {
    const r = project("enabled = true", "defer_to_goal_audit = true");
    const pi = await startPi(r);
    await pi.say(
      "Start.",
      [goal("paused", "first"), goal("complete", "second")],
      [write("a.txt")],
      [["commit_changes", {}]],
    );
    expect([pi.toolResults()[0].text, r.status()]).toEqual([expect.stringMatching(/^Deferred/), "?? a.txt"]);
    await pi.say("Drop it.", [goal("active", "first"), goal("cleared")], [["commit_changes", {}]]);
    expect(r.status()).toBe("");
    expect(pi.notices().join()).not.toContain("pi-goal");
  });

  test("on_goal without pi-goal says once why nothing is committed", async () => {
    const pi = await startPi(project("enabled = true"), { hasGoals: false });
    await pi.say("Work.", [write("a.txt")]);
    await pi.say("More.", [write("b.txt")]);
    expect(pi.notices()).toEqual([expect.stringContaining("pi-goal is not loaded")]);
  });

  test("min_changes holds back a trigger, and subagent_thinking_level reaches the model", async () => {
    const model = ['subagent_model = "stub/small"', 'subagent_thinking_level = "low"'];
    const r = project("enabled = true", 'trigger_mode = "agent_sensible"', "min_changes = 2", ...model);
    const pi = await startPi(r);
    await pi.say("Work.", [write("a.txt")]);
    expect([r.status(), pi.model.briefs]).toEqual(["?? a.txt", []]);
    await pi.say("More.", [write("b.txt")]);
    expect(r.status()).toBe("");
    expect(pi.model.briefs).toMatchObject([{ model: "small", effort: "low" }]);
  });

  test("without deferral the tool commits during a goal", async () => {
    const r = project("enabled = true");
    const pi = await startPi(r);
    await pi.say("Start.", [goal("active"), write("a.txt")], [["commit_changes", {}]]);
    expect(r.subjects()[0]).toBe("feat: add the file");
  });
});
