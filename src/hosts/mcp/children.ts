import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import type { Host, Serving } from "../../engine/host.ts";
import { findOnPath } from "../../system/environment.ts";

const GRACE_MS = 3000;
const IS_WINDOWS = process.platform === "win32";

/** Starts each process in a group of its own, and ends the groups on `signal`: git's filters and helpers go too. */
export function spawnUntil(signal: AbortSignal, { engine, env }: Host): Serving["spawn"] {
  // Deno 1 ignores `detached`.
  const setsid = engine.startsWith("deno 1.") ? findOnPath("setsid", env) : undefined;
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
    const child = setsid
      ? spawn(setsid, [program, ...args], options)
      : spawn(program, args, { ...options, detached: !IS_WINDOWS });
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
    // It has no group of its own, or not yet.
    child.kill(how);
  }
}
