import { once } from "../../domain/text.ts";
import { commandIn } from "../arguments.ts";
import { drive } from "../drive.ts";
import { engineName, launcher } from "../runtime.ts";

export async function main(argv: string[]): Promise<void> {
  if (argv.length === 0 || argv[0] === "help" || argv.includes("--help") || argv.includes("-h")) {
    const { commandHelp, fullHelp } = await import("./help.ts");
    const command = commandIn(argv);
    return print(process.stdout, command ? await commandHelp(command) : fullHelp());
  }

  const interruption = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interruption.abort());
  let lastProgress: Promise<void> | undefined;
  const env = { ...process.env };
  const outcome = await drive(argv, {
    cwd: process.cwd(),
    env,
    engine: engineName(),
    launcher: once(() => launcher(env)),
    progress(message) {
      lastProgress = print(process.stderr, message);
    },
    signal: interruption.signal,
  });
  // Leaving at once spares the wait for idle connections and the garbage collector.
  await Promise.all([lastProgress, print(process.stdout, outcome.output())]);
  process.exit(outcome.exitCode);
}

/** A reader that has gone, as with `| head`, is no reason to stop in the middle of an effect. */
function print(stream: NodeJS.WriteStream, text: string): Promise<void> {
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  return new Promise((resolve) => stream.write(`${text}\n`, () => resolve()));
}
