import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { retryFor } from "./retry.ts";

const KEPT_CLAIMS = 32;

/**
 * Takes the lock kept in `folder`, or returns undefined while a live process holds it.
 * Claims are numbered files and the highest one rules. Only one process can create the next number, so two that both
 * find a dead holder cannot both take over.
 */
export function tryLock(folder: string): (() => void) | undefined {
  mkdirSync(folder, { recursive: true });
  const latest = Math.max(0, ...readdirSync(folder).map(Number).filter(Number.isInteger));
  if (latest > 0 && isAlive(readFileSync(join(folder, String(latest)), "utf8"))) return undefined;

  const claim = join(folder, String(latest + 1));
  const draft = join(folder, `draft-${Math.random()}`);
  writeFileSync(draft, processIdentity(process.pid) ?? "");
  try {
    linkSync(draft, claim);
  } catch (error) {
    if (existsSync(claim)) return undefined;
    throw error;
  } finally {
    unlinkSync(draft);
  }
  // Recent claims stay, so that a slow process cannot create one of their numbers again.
  if (latest > KEPT_CLAIMS) rmSync(join(folder, String(latest - KEPT_CLAIMS)), { force: true });
  return () => writeFileSync(claim, "");
}

function isAlive(identity: string): boolean {
  return identity !== "" && processIdentity(Number.parseInt(identity, 10)) === identity;
}

// Sandboxes give every command the same few pids, so the start time is part of the identity where procfs has it.
function processIdentity(pid: number): string | undefined {
  try {
    if (process.platform !== "linux" || !existsSync("/proc/self/stat")) return process.kill(pid, 0) && String(pid);
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : `${pid} ${fields[19]}`;
  } catch {
    return undefined;
  }
}

/** As `tryLock`, but waits for the holder for up to `patienceMs`. */
export function waitForLock(folder: string, patienceMs: number): Promise<(() => void) | undefined> {
  return retryFor(patienceMs, () => tryLock(folder));
}
