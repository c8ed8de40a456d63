import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../binary/targets.ts";

export type Environment = Record<string, string>;

/** A scratch folder and a bare environment. Certificates named in the caller's would slow every Node start. */
export interface Workspace {
  dir: string;
  env: Environment & Record<"PATH" | "HOME" | "TMPDIR" | "XDG_STATE_HOME", string>;
  /** Registers a server to stop before the folder is removed. */
  atEnd(stop: () => unknown): void;
}

export const inProject = (path: string): string => join(ROOT, path);

export async function withWorkspace<T>(use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "scha-bench-"));
  const { PATH = "" } = process.env;
  const HOME = join(dir, "home");
  const env = { PATH, HOME, TMPDIR: join(dir, "tmp"), XDG_STATE_HOME: join(HOME, "state"), GIT_CONFIG_NOSYSTEM: "1" };
  for (const folder of [env.HOME, env.TMPDIR]) mkdirSync(folder);
  writeFileSync(join(env.HOME, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n");
  const stops: (() => unknown)[] = [];
  try {
    return await use({ dir, env, atEnd: (stop) => void stops.push(stop) });
  } finally {
    for (const stop of stops) await stop();
    rmSync(dir, { recursive: true, force: true });
  }
}
