// Scans every text file under a folder (default: node_modules) and counts the files that trip the secret scanner.
// Published packages should hold no live credentials, so every hit is counted as a false alarm.
// Usage: npm run bench:secrets [-- FOLDER]
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { findSecrets, mayHoldSecret } from "../src/domain/secrets/scan.ts";

const MAX_ALARMS_PER_1000_FILES = 1;

function* textFiles(folder: string): Generator<{ path: string; text: string }> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* textFiles(path);
    if (!entry.isFile()) continue;
    const bytes = readFileSync(path);
    // Git's own test for a binary file.
    if (!bytes.subarray(0, 8000).includes(0)) yield { path, text: bytes.toString() };
  }
}

async function measure(folder: string) {
  const totals = { files: 0, characters: 0, pastFirstTest: 0, alarms: 0, milliseconds: 0 };
  for (const { path, text } of textFiles(folder)) {
    const started = performance.now();
    const suspect = mayHoldSecret(text);
    const matches = suspect ? await findSecrets(text, path) : [];
    totals.milliseconds += performance.now() - started;
    totals.files += 1;
    totals.characters += text.length;
    if (suspect) totals.pastFirstTest += 1;
    if (matches.length > 0) totals.alarms += 1;
    for (const { rule, start } of matches) {
      console.log(`${relative(folder, path)}:${text.slice(0, start).split("\n").length}  ${rule}`);
    }
  }
  return totals;
}

const folder = realpathSync(process.argv[2] ?? "node_modules");
const { files, characters, pastFirstTest, alarms, milliseconds } = await measure(folder);
const rate = (1000 * alarms) / files;
console.log(`${files} text files, ${Math.round(characters / 1e6)} MB, scanned in ${Math.round(milliseconds)} ms`);
console.log(`${pastFirstTest} needed more than the first test`);
console.log(`${alarms} raised an alarm: ${rate.toFixed(2)} per 1,000 files`);
if (rate >= MAX_ALARMS_PER_1000_FILES) process.exitCode = 1;
