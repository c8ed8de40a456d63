import { rmSync } from "node:fs";
import { MESSAGE } from "../answers.ts";
import { BRIDGE } from "../call.ts";
import { compare } from "../compare.ts";
import { eachInterface, NODE_START } from "../interfaces.ts";
import { programs, type Row } from "../measure.ts";
import { type Edit, oneLineFiles, repeat, sourceFiles, stagedRepository } from "../repositories.ts";
import type { Workspace } from "../workspace.ts";

/** Two starts of the runtime, and the git commands that the job cannot do without. */
const FLOOR = programs(
  NODE_START,
  NODE_START,
  ["sh", "-c", "git diff --cached > /dev/null"],
  ["git", "commit", "-q", "-m", MESSAGE],
);

const lockEntry = (index: number): string =>
  `"pkg-${index}": {\n  "version": "1.${index}.0",\n  "integrity": "sha512-${btoa(`${index}`.padEnd(64, "x"))}"\n},\n`;
const csvRow = (row: number): string => `${row},2026-01-01,item ${row * 7919},${row / 7}\n`;

function smallFixWith(path: string, content: () => string): Edit {
  return (repository) => {
    sourceFiles(1, 1)(repository);
    repository.write(path, content());
  };
}

const SHAPES: Record<string, [start: Edit, change: Edit]> = {
  "3 of 100,000 files": [oneLineFiles(100_000), sourceFiles(3, 5)],
  "6 MB lock file": [() => {}, smallFixWith("package-lock.json", () => repeat(40_000, lockEntry).join(""))],
  "200 MB file": [
    ({ write }) => write(".gitattributes", "*.csv linguist-generated\n"),
    smallFixWith("data.csv", () => repeat(20_000, csvRow).join("").repeat(208)),
  ],
  "3,000 renames": [sourceFiles(3000, 2), ({ git }) => git("mv", "src", "lib")],
  "1,000 files": [sourceFiles(1000, 2), sourceFiles(1000, 3)],
  "10,000 files": [sourceFiles(10_000, 2), sourceFiles(10_000, 3)],
};

/** Staged change to commit for inputs of unusual shape, and for the same input at ten times the size. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  for (const [input, [start, change]] of Object.entries(SHAPES)) {
    const repository = stagedRepository(workspace, input, start, change);
    yield { input, ...(await compare({ floor: FLOOR, ...eachInterface(workspace, BRIDGE) }, "floor", repository, 1)) };
    rmSync(repository.place.cwd, { recursive: true });
  }
}
