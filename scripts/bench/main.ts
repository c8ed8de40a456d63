// Usage: npm run bench [-- SUITE…]. BENCH_RUNS sets the number of timed runs.
import { cpus } from "node:os";

const SUITES = {
  peers: ["./peers.ts", "benchPeers"],
  small: ["./floors.ts", "benchSmallCommands"],
  split: ["./floors.ts", "benchSplit"],
  shapes: ["./floors.ts", "benchShapes"],
  forge: ["./forge.ts", "benchForge"],
  replay: ["./replay.ts", "benchReplay"],
  report: ["./report.ts", "benchReport"],
  hook: ["./hook.ts", "benchHook"],
  binary: ["./binary.ts", "benchBinary"],
};

function table(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [
    line(columns),
    `|${"---|".repeat(columns.length)}`,
    ...rows.map((row) => line(columns.map((column) => row[column] ?? ""))),
  ].join("\n");
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
const unknown = chosen.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) throw new Error(`There is no suite ${unknown}. The suites are ${Object.keys(SUITES).join(", ")}.`);

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of chosen) {
  const [file, suite] = SUITES[name];
  console.log(`\n## ${name}\n\n${table(await (await import(file))[suite]())}`);
}
