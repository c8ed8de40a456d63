import { execFile } from "node:child_process";
import { type Environment, findOnPath } from "../../system/environment.ts";

const TIME_LIMIT_MS = 5000;

/** What a helper program prints, or nothing if it is missing, fails or hangs: each is only one of several ways. */
export async function outputOf(name: string, args: string[], env: Environment, input = ""): Promise<string> {
  const program = findOnPath(name, env);
  if (!program) return "";
  return new Promise((resolve) => {
    const child = execFile(program, args, { env, windowsHide: true }, (error, stdout) => {
      clearTimeout(timer);
      resolve(error ? "" : stdout.trim());
    });
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      resolve("");
    }, TIME_LIMIT_MS);
    // A program that exits without reading closes the pipe, which is no fault.
    child.stdin?.on("error", () => undefined).end(input);
  });
}
