import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { MESSAGE } from "../answers.ts";
import { BRIDGE, type Call } from "../call.ts";
import { CLI, throughCli } from "../interfaces.ts";
import { interleave, type Job, type Row, runIn, type Scene } from "../measure.ts";
import {
  addRemote,
  createRepository,
  editedFiles,
  forgetReceipts,
  letFilesAge,
  SIZES,
  sourceFiles,
  sourcePath,
  sourceText,
} from "../repositories.ts";
import { buildWithoutReceipts } from "../without-receipts.ts";
import type { Workspace } from "../workspace.ts";

const STORED_FILES = 5000;
const STORED_REVIEWS = 10;
const MOST_CHANGED = 200;
const CHANGES = {
  "3 other files": { first: STORED_FILES, count: 3 },
  "200 other files": { first: STORED_FILES, count: MOST_CHANGED },
  "200 files with ten old receipts each": { first: 0, count: MOST_CHANGED },
};
const REVIEW: Call = { command: "review", answers: {} };

/** What receipts add to `bridge`, and what a store of 50,000 adds to the commands that read it. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  yield* costInBridge(workspace);
  yield* costOfFullStore(workspace);
}

async function addedTime(jobs: Record<"with" | "without", Job>, scene: Scene, runs: number): Promise<Row> {
  const timeOf = await interleave(jobs, scene, runs);
  return {
    "with ms": Math.round(timeOf("with")),
    "without ms": Math.round(timeOf("without")),
    "added %": Math.round(100 * (timeOf("with") / timeOf("without") - 1)),
  };
}

async function* costInBridge(workspace: Workspace): AsyncGenerator<Row> {
  const jobs = { with: throughCli(CLI, BRIDGE), without: throughCli(buildWithoutReceipts(workspace), BRIDGE) };
  const isDone = (job: string): boolean => existsSync(workspace.env.XDG_STATE_HOME) === (job === "with");
  for (const [input, size] of Object.entries(SIZES)) {
    const scene = { ...editedFiles(workspace, input, size), isDone };
    yield { cost: "of receipts", command: "bridge", input, ...(await addedTime(jobs, scene, 15)) };
  }
}

/** The store is filled by real reviews of ten edits to each of 5,000 files. The change is to other files, or to those. */
async function* costOfFullStore(workspace: Workspace): AsyncGenerator<Row> {
  const repository = createRepository(workspace, "stored", sourceFiles(STORED_FILES + MOST_CHANGED, 2));
  const { git, write, place } = repository;
  const takePushBack = addRemote(repository);
  forgetReceipts(place);
  for (let review = 0; review < STORED_REVIEWS; review++) {
    sourceFiles(STORED_FILES, 2, `// Review ${review}\n`)(repository);
    git("-c", "core.bigFileThreshold=1", "add", "-A");
    await throughCli(CLI, REVIEW)(runIn(place), place);
  }
  const fullStore = join(workspace.dir, "full-store");
  cpSync(place.env.XDG_STATE_HOME, fullStore, { recursive: true });

  const calls: Call[] = [BRIDGE, { command: "push", answers: {} }, { command: "status" }];
  for (const [input, { first, count }] of Object.entries(CHANGES)) {
    git("reset", "-q", "--hard", "main");
    for (let file = first; file < first + count; file++) write(sourcePath(file), sourceText(file, 7));
    git("add", "-A");
    letFilesAge(repository);
    for (const call of calls) {
      const reset = (job?: string): void => {
        git("reset", "-q", "--soft", "main");
        takePushBack();
        if (call !== BRIDGE) git("commit", "-q", "-m", MESSAGE);
        forgetReceipts(place);
        if (job === "with") cpSync(fullStore, place.env.XDG_STATE_HOME, { recursive: true });
      };
      const job = throughCli(CLI, call);
      const times = await addedTime({ with: job, without: job }, { place, reset }, 5);
      yield { cost: "of 50,000 stored", command: call.command, input, ...times };
    }
  }
}
