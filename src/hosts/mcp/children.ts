import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import type { Serving } from "../../engine/host.ts";

const GRACE_MS = 3000;
const IS_WINDOWS = process.platform === "win32";

/** Starts each process in a group of its own, and ends the groups on `signal`: git's filters and helpers go too. */
export function spawnUntil(signal: AbortSignal): Serving["spawn"] {
  const running = new Set<ChildProcess>();
  const endAll = (how: NodeJS.Signals): void => {
    for (const child of running) end(child, how);
  };
  signal.addEventListener("abort", () => {
    // git removes its lock files on SIGTERM.
    endAll("SIGTERM");
    if (running.size > 0) setTimeout(endAll, GRACE_MS, "SIGKILL");
  });
  return (program: string, args: string[], options: SpawnOptions) => {
    const child = spawn(program, args, { ...options, detached: !IS_WINDOWS });
    running.add(child);
    for (const event of ["close", "error"]) child.on(event, () => running.delete(child));
    return child;
  };
}

function end(child: ChildProcess, how: NodeJS.Signals): void {
  if (!child.pid) return;
  try {
    if (IS_WINDOWS) spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"], { stdio: "ignore" });
    else process.kill(-child.pid, how);
  } catch {
    // Deno 1 makes no group.
    child.kill(how);
  }
}
