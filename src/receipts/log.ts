import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import type { Environment } from "../system/environment.ts";
import { privateFolder, pruneOldEntries } from "../system/private-folder.ts";

// Receipts are kept as lines that are only ever appended, so runs need no lock and a torn line costs one review.

const FORMAT = 1;
const MOST_BYTES = 8 * 1024 * 1024;
const KEPT_DAYS = 180;
const NAME_CHARS = 200;

export interface StoreOwner {
  env: Environment;
  root: string;
  commonDir: string;
}

type LogName = "receipts" | "dismissals";

/** Best first. An agent's sandbox may allow only the last, which a reboot can clear. */
function folders({ env, root, commonDir }: StoreOwner): (() => string | undefined)[] {
  const inHome =
    env.HOME && join(env.HOME, process.platform === "darwin" ? "Library/Application Support" : ".local/state");
  const state = [env.XDG_STATE_HOME, process.platform === "win32" ? env.LOCALAPPDATA : inHome].find(
    (path) => path && isAbsolute(path),
  );
  // What lies in the work tree could have come from someone's commit.
  const ifOutside = (folder: string): string | undefined =>
    relative(root, folder).startsWith("..") || isAbsolute(relative(root, folder)) ? folder : undefined;
  return [
    () => state && ifOutside(join(state, "smart-commit-host-agent", `reviews-${FORMAT}`)),
    () => join(commonDir, `smart-commit-reviews-${FORMAT}`),
    () => ifOutside(join(privateFolder(env), `reviews-${FORMAT}`)),
  ];
}

function logFile({ commonDir }: StoreOwner, name: LogName): string {
  return `${encodeURIComponent(commonDir).slice(-NAME_CHARS)}.${name}`;
}

/** Returns false if no place can be written. A full log replaces the one before it, which bounds the store. */
export function appendToLog(owner: StoreOwner, name: LogName, lines: string): boolean {
  return folders(owner).some((locate) => {
    try {
      const folder = locate();
      if (!folder) return false;
      const path = join(folder, logFile(owner, name));
      const size = statSync(path, { throwIfNoEntry: false })?.size;
      if (size === undefined) {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        pruneOldEntries(folder, KEPT_DAYS);
      } else if (size > MOST_BYTES) renameSync(path, `${path}.old`);
      // The first line break ends whatever a killed run left half written.
      appendFileSync(path, `\n${lines}`, { mode: 0o600 });
      return true;
    } catch {
      return false;
    }
  });
}

/** The content of each log that can be read. */
export function readLogs(owner: StoreOwner, name: LogName): Buffer[] {
  return folders(owner).flatMap((locate) =>
    [".old", ""].flatMap((generation) => {
      try {
        const folder = locate();
        const path = folder && join(folder, logFile(owner, name) + generation);
        return path && existsSync(path) ? [readFileSync(path)] : [];
      } catch {
        return [];
      }
    }),
  );
}
