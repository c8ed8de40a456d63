import { MESSAGE } from "./answers.ts";
import { inMilliseconds, inspect, interleave, type Job, type Row, ratio, type Scene } from "./measure.ts";
import { editedFiles, SIZES } from "./repositories.ts";
import type { Workspace } from "./workspace.ts";

/** The jobs of `eachInterface`, and any others that belong beside them. */
export type Contenders = Record<string, Job> & { "npm CLI": Job };

/** A row with each job's time. The ratio to the job named `baseline`, the memory and the counts are the npm CLI's. */
export async function compare(jobs: Contenders, baseline: string, scene: Scene, runs?: number): Promise<Row> {
  const timeOf = await interleave(jobs, scene, runs);
  return {
    ...inMilliseconds(jobs, timeOf),
    [`npm CLI ÷ ${baseline}`]: ratio(timeOf("npm CLI"), timeOf(baseline)),
    ...(await inspect(jobs["npm CLI"], scene)),
  };
}

/** Staged change to finished commit at each size: a row for each job, one of which must be `czg`. */
export async function* besideCzg(workspace: Workspace, jobs: Record<string, Job>, runs?: number): AsyncGenerator<Row> {
  for (const [input, size] of Object.entries(SIZES)) {
    const repository = editedFiles(workspace, input, size);
    const isDone = (): boolean => repository.git("log", "-1", "--format=%s") === MESSAGE;
    const timeOf = await interleave(jobs, { ...repository, isDone }, runs);
    for (const [tool, job] of Object.entries(jobs)) {
      const facts = await inspect(job, repository);
      yield {
        input,
        tool,
        ms: Math.round(timeOf(tool)),
        "speed ÷ czg's": ratio(timeOf("czg"), timeOf(tool)),
        ...facts,
      };
    }
  }
}
