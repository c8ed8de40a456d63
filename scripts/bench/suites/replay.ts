import { statSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../interfaces.ts";
import { type Row, runIn, sum } from "../measure.ts";
import { inProject, type Workspace } from "../workspace.ts";

interface Sample {
  sourceBytes: number;
  briefBytes: number;
  isPrintedWhole: boolean;
}

const SOURCE = process.env.BENCH_REPLAY_REPO ?? inProject("");
const COMMITS = 50;
const BRIDGE = [...CLI, "bridge", "--no-push", "--set", "secrets.allow=*"];

/** What the agent reads for real commits: this repository's latest, or those of BENCH_REPLAY_REPO. */
export default async function* ({ dir, env }: Workspace): AsyncGenerator<Row> {
  const cwd = join(dir, "replay");
  await runIn({ cwd: process.cwd(), env })(["git", "clone", "-q", "--shared", SOURCE, cwd]);
  const run = runIn({ cwd, env });
  const shas = await run(["git", "rev-list", "--min-parents=1", "--max-parents=1", `-n${COMMITS}`, "HEAD"]);
  const samples: Sample[] = [];
  for (const sha of shas.trim().split("\n")) {
    await run(["git", "reset", "-q", "--hard", sha]);
    await run(["git", "reset", "-q", "--soft", `${sha}~`]);
    const result: { error: unknown; summarizedFiles: string[]; briefPaths: string[] } = JSON.parse(
      await run(BRIDGE, { codes: [2, 10] }),
    );
    if (result.error) continue;
    const printed = await run([...BRIDGE, "--output", "text"], { codes: [10] });
    const excluded = result.summarizedFiles.map((path) => `:(exclude,literal)${path}`);
    samples.push({
      sourceBytes: Buffer.byteLength(await run(["git", "diff", "--cached", "--", ".", ...excluded])),
      briefBytes: sum(result.briefPaths.map((path) => statSync(path).size)),
      isPrintedWhole: !printed.includes("too long to print"),
    });
  }
  yield summarize("all", samples);
  yield summarize(
    "diff under 7,500 bytes",
    samples.filter(({ sourceBytes }) => sourceBytes < 7500),
  );
}

function summarize(input: string, samples: Sample[]): Row {
  const mean = (pick: (sample: Sample) => number): number => Math.round(sum(samples.map(pick)) / samples.length);
  return {
    input,
    commits: samples.length,
    "mean source diff, bytes": mean(({ sourceBytes }) => sourceBytes),
    "mean brief − diff, bytes": mean(({ briefBytes, sourceBytes }) => briefBytes - sourceBytes),
    "printed whole, %": mean(({ isPrintedWhole }) => (isPrintedWhole ? 100 : 0)),
  };
}
