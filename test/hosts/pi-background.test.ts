import { describe, expect, test } from "vitest";
import { eventually, PI, project, startPi, write } from "../support/pi/session.ts";

/** Leaves pi idle, with a commit of two files waiting for the model in the background. */
async function begin(...settings) {
  const r = project("async_threshold = 2", ...settings);
  const pi = await startPi(r);
  const letModelAnswer = pi.model.hold();
  await pi.say("Work.", [write("a.txt"), write("b.txt"), ["commit_changes", {}]]);
  await eventually(() => pi.model.briefs.length === 1);
  return { r, pi, letModelAnswer };
}

describe.skipIf(!PI)("a background commit in the real pi", () => {
  test("takes in no later edit, staged or not, and tells the agent when it is done", async () => {
    const { r, pi, letModelAnswer } = await begin();
    expect(pi.toolResults()[0].text).toMatch(/in the background\. Never sleep, wait or poll/);
    expect(pi.shown("setWidget").at(-1).widgetLines[0]).toMatch(/^Committing 2 files · \d+s · Esc to cancel$/);

    await pi.say("More.", [write("a.txt", "later\n"), write("c.txt")], [["bash", { command: "git add c.txt" }]]);
    letModelAnswer();
    await pi.settled(3);
    expect(pi.model.conversation.at(-1)).toMatch(
      /✓ Background commit complete: 2 commit\(s\) — \w{7} feat: add a\.txt/,
    );
    expect([r.git("show", "HEAD:a.txt"), r.status()]).toEqual(["a.txt", " M a.txt\nA  c.txt"]);
    expect([pi.model.briefs.length, pi.shown("setWidget").at(-1).widgetLines]).toEqual([1, undefined]);
  });

  test("notify_async_completion = false keeps the notification only", async () => {
    const { pi, letModelAnswer } = await begin("notify_async_completion = false");
    letModelAnswer();
    await pi.notice(/^✓ Background commit complete/);
    await pi.say("Anything new?");
    expect(pi.model.conversation.join()).not.toContain("complete");
  });

  test("can be cancelled, which commits nothing, even with the fallback on", async () => {
    const { r, pi } = await begin("deterministic_fallback = true");
    await pi.say("/commit-cancel");
    await pi.notice(/^Background commit cancelled/);
    expect([r.subjects().length, r.status()]).toEqual([1, "?? a.txt\n?? b.txt"]);
  });

  test("that fails is reported, and the turn that this starts does not try it again", async () => {
    const { r, pi, letModelAnswer } = await begin("enabled = true", 'trigger_mode = "agent_sensible"');
    r.hook("pre-commit", "date +%N >> a.txt; echo lint says no; exit 1");
    letModelAnswer();
    await pi.settled(2);
    expect(pi.model.conversation.at(-1)).toMatch(/Background commit failed: .*\nlint says no/);
    await pi.say("Anything new?");
    expect([pi.model.briefs.length, r.subjects().length]).toEqual([1, 1]);
  });

  test("is finished before pi quits", async () => {
    const { r, pi, letModelAnswer } = await begin();
    const exited = pi.quit();
    letModelAnswer();
    await exited;
    expect([r.subjects().length, r.status()]).toEqual([3, ""]);
  });
});
