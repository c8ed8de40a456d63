import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { answerBrief } from "./answers.ts";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const BINARY = inProject(`dist-binaries/smart-commit-host-agent-${process.platform}-${process.arch}`);

export const CLI = [process.execPath, inProject("dist/cli.cjs")];
export const NODE_START = [process.execPath, "-e", "0"];

/** The two calls that an agent makes. Returns the bytes that it has to read in them. */
export function twoCalls(start, words, plan) {
  return async (run) => {
    const printed = await run([...start, ...words, "--output", "text"], { codes: [10] });
    const session = / (?:resume|brief) (\S+) --/.exec(printed)[1];
    const done = await run([...start, "resume", session, "--answer", "-"], { input: answerBrief(printed, plan) });
    return {
      get "bytes shown"() {
        return Buffer.byteLength(printed + done) + (printed.includes("too long to print") ? pageBytes(session) : 0);
      },
    };
  };
}

function pageBytes(session, page = 1) {
  const path = `${session}/brief/${page}.txt`;
  return existsSync(path) ? readFileSync(path).length + pageBytes(session, page + 1) : 0;
}

const STARTS = { "npm CLI": CLI, ...(existsSync(BINARY) && { binary: [BINARY] }) };
const POSITIONAL = { resume: "session", brief: "session", "pull-request review": "url", "hook install": "host" };

/** The words that have the library run a command line. */
function libraryCall(words, plan) {
  const length = Object.hasOwn(POSITIONAL, words[0]) || !/^[a-z]/.test(words[1] ?? "") ? 1 : 2;
  const [command, rest] = [words.slice(0, length).join(" "), words.slice(length)];
  const valueAfter = (index) => (rest[index + 1]?.startsWith("--") ? true : (rest[index + 1] ?? true));
  const flags = Object.fromEntries(
    rest.flatMap((word, index) => (word.startsWith("--") ? [[word.slice(2), valueAfter(index)]] : [])),
  );
  if (POSITIONAL[command]) flags[POSITIONAL[command]] = rest[0];
  return [process.execPath, inProject("scripts/bench/library-caller.mjs"), JSON.stringify({ command, flags, plan })];
}

/** A job with one pause, through each interface that users call. The binary counts only once it has been built. */
export function eachInterface(words, plan = []) {
  return {
    ...Object.fromEntries(Object.entries(STARTS).map(([name, start]) => [name, twoCalls(start, words, plan)])),
    library: async (run) => ({ "bytes shown": Number(await run(libraryCall(words, plan))) }),
  };
}

/** The words of a single call through each interface. The library has no `--help` or `--version`. */
export function eachStart(words) {
  return {
    ...Object.fromEntries(Object.entries(STARTS).map(([name, start]) => [name, [...start, ...words]])),
    ...(!words[0].startsWith("-") && { library: libraryCall(words) }),
  };
}
