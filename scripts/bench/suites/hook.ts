import { CLI, NODE_START } from "../interfaces.ts";
import { interleave, type Job, programs, type Row, ratio } from "../measure.ts";
import { createRepository, type Edit } from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

const committerFile =
  (isEnabled: boolean, mode: string): Edit =>
  ({ write }) =>
    write(".pi-committer.toml", `[committer]\nenabled = ${isEnabled}\ntrigger_mode = "${mode}"\n`);

const CASES: Record<string, Edit> = {
  "no committer file": () => {},
  "not enabled": committerFile(false, "after_tool"),
  "enabled for the other trigger": committerFile(true, "agent_sensible"),
  "enabled, nothing changed": committerFile(true, "after_tool"),
};

const idleHook: Job = async (run, { cwd }) => {
  const printed = await run([...CLI, "hook", "run", "claude", "tool"], { input: JSON.stringify({ cwd }) });
  if (printed) throw new Error(`The hook was not idle: ${printed}`);
};

/** How long an agent waits for a hook that has nothing to do, beside a bare start of Node. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  for (const [hook, start] of Object.entries(CASES)) {
    const timeOf = await interleave(
      { node: programs(NODE_START), idleHook },
      createRepository(workspace, hook, start),
      21,
    );
    yield { hook, ms: Math.round(timeOf("idleHook")), "÷ node": ratio(timeOf("idleHook"), timeOf("node")) };
  }
}
