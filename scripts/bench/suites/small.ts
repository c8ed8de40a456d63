import { binaryPath } from "../../binary/targets.ts";
import { MESSAGE } from "../answers.ts";
import { BRIDGE, type Call } from "../call.ts";
import { compare } from "../compare.ts";
import { CLI, eachInterface, hasFreshBinary, NODE_START, wordsOf } from "../interfaces.ts";
import { programs, type Row, runIn, type Scene } from "../measure.ts";
import { editedFiles, SIZES } from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

const VERBATIM: Call = { command: "commit", flags: { verbatim: MESSAGE } };
const node = programs(NODE_START);

/** The commands that do little, beside a bare start of Node. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  const staged = editedFiles(workspace, "small", SIZES["3 files"]);
  const run = runIn(staged.place);
  const committed: Scene = {
    place: staged.place,
    async reset() {
      staged.reset?.();
      await run([...CLI, ...wordsOf(VERBATIM)]);
    },
  };

  for (const flag of ["--version", "--help"]) {
    const binary = hasFreshBinary() && { binary: programs([binaryPath(), flag]) };
    yield {
      command: flag,
      ...(await compare({ node, "npm CLI": programs([...CLI, flag]), ...binary }, "node", staged)),
    };
  }

  const { sessionPath: session } = JSON.parse(await run([...CLI, ...wordsOf(BRIDGE)], { codes: [10] }));
  const calls: Record<string, Call> = {
    "config resolve": { command: "config resolve" },
    "schema print": { command: "schema print", flags: { target: "bridge" } },
    "host-agent probe": { command: "host-agent probe" },
    "resume, pausing again": { command: "resume", flags: { session } },
    brief: { command: "brief", flags: { session } },
    "bridge --dry-run": { command: "bridge", flags: { push: false, "dry-run": true } },
    "commit-message generate": { command: "commit-message generate" },
    "commit --verbatim": VERBATIM,
    undo: { command: "undo" },
    "report generate, weekly": { command: "report generate" },
    "skill install": { command: "skill install", flags: { user: true, force: true } },
    "hook install": { command: "hook install", flags: { host: "claude", user: true } },
  };
  for (const [command, call] of Object.entries(calls)) {
    const { MCP: _, ...jobs } = eachInterface(workspace, call);
    yield { command, ...(await compare({ node, ...jobs }, "node", command === "undo" ? committed : staged)) };
  }
}
