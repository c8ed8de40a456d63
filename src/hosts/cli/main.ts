import type { Host } from "../../engine/host.ts";
import { commandIn, parseArguments } from "../arguments.ts";
import { drive, refuseArguments } from "../drive.ts";
import { createHost } from "../runtime.ts";
import { leaveHttpParserUnoptimised } from "./http-parser.ts";

export async function main(argv: string[]): Promise<void> {
  const topic = helpTopic(argv);
  const help = topic && (await (await import("./help.ts")).helpOn(topic));
  if (help) return print(process.stdout, help);

  const interruption = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interruption.abort());
  let lastProgress: Promise<void> | undefined;
  const host = createHost({
    onProgress(message) {
      lastProgress = print(process.stderr, message);
    },
    signal: interruption.signal,
  });
  if (commandIn(argv) === "mcp") process.exit(await serveMcp(argv, host));
  leaveHttpParserUnoptimised();
  // A topic without help is an unknown command, and gets that error.
  const outcome = await drive(topic ? [...topic, "--output", "text"] : argv, host);
  // Leaving at once spares the wait for idle connections and the garbage collector.
  await Promise.all([lastProgress, print(process.stdout, outcome.output())]);
  process.exit(outcome.exitCode);
}

/** The words that help is asked about, if it is. After `--`, even `-h` is a path. */
function helpTopic(argv: string[]): string[] | undefined {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const isAsked = argv.slice(0, end).some((word) => word === "--help" || word === "-h");
  if (!isAsked && argv.length > 0 && argv[0] !== "help") return undefined;
  const words = argv[0] === "help" ? argv.slice(1) : argv;
  const firstFlag = words.findIndex((word) => word.startsWith("-"));
  return firstFlag < 0 ? words : words.slice(0, firstFlag);
}

/** Returns the exit code. Standard output belongs to the protocol, so a refusal goes to standard error. */
async function serveMcp(argv: string[], host: Host): Promise<number> {
  try {
    const { flags } = await parseArguments(argv, host.cwd);
    await (await import("../mcp/serve.ts")).serve(flags, host);
    return 0;
  } catch (error) {
    const { exitCode, output } = await refuseArguments("mcp", error, "text");
    await print(process.stderr, output());
    return exitCode;
  }
}

/** A reader that has gone, as with `| head`, is no reason to stop in the middle of an effect. */
function print(stream: NodeJS.WriteStream, text: string): Promise<void> {
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  return new Promise((resolve) => stream.write(`${text}\n`, () => resolve()));
}
