// Usage: npm run bench [-- SUITE…]. BENCH_RUNS sets the number of timed runs.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { hasFreshBinary } from "./interfaces.ts";
import type { Row } from "./measure.ts";
import { type Workspace, withWorkspace } from "./workspace.ts";

/** Each file in suites/ exports one of these. */
type Suite = (workspace: Workspace) => AsyncGenerator<Row>;

const SUITES = readdirSync(new URL("./suites", import.meta.url)).map((file) => basename(file, ".ts"));

function table(rows: Row[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells: unknown[]): string => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(columns.map((column) => row[column])));
  return [line(columns), `|${"---|".repeat(columns.length)}`, ...body].join("\n");
}

/** A suite that fails still shows the rows that it has, and the others still run. */
async function runSuite(name: string): Promise<void> {
  const { default: suite }: { default: Suite } = await import(`./suites/${name}.ts`);
  const startedAt = Date.now();
  const rows: Row[] = [];
  try {
    await withWorkspace(async (workspace) => {
      for await (const row of suite(workspace)) rows.push(row);
    });
  } catch (error) {
    console.error(`\nThe suite ${name} failed.`, error);
    process.exitCode = 1;
  }
  console.log(`\n## ${name} (${Math.round((Date.now() - startedAt) / 1000)} s)\n\n${table(rows)}`);
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : SUITES;
const unknown = chosen.find((name) => !SUITES.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites are ${SUITES.join(", ")}.`);
  process.exit(1);
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
if (!hasFreshBinary())
  console.log("The executable is missing or out of date. `npm run build:binary` adds its figures.");
for (const name of chosen) await runSuite(name);
