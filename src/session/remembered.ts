import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { configError } from "../domain/failure.ts";
import { shorten } from "../domain/text.ts";
import { lstatIfPresent, writeAtomically } from "../system/files.ts";
import { journalPath } from "./folder.ts";
import { INTENT, Journal } from "./journal.ts";
import type { TurnRequest } from "./requests.ts";
import { FOLDER_STORE, type SessionStore } from "./store.ts";

/** Past either limit the sessions that were used longest ago are forgotten, finished ones first. */
const MOST_SESSIONS = 200;
const MOST_CHARS = 3 * 1024 * 1024;
/** So many open sessions are kept whatever their size. */
const FEWEST_SESSIONS = 8;

interface Remembered {
  manifest: string;
  journal: string;
  requests: Map<string, TurnRequest>;
  pages: Buffer[];
  isRunning?: boolean;
  isFinished?: boolean;
}

/**
 * Keeps sessions in memory, for a process that cannot trust their files. The files are still written, so that the
 * agent can read them and the CLI can go on after a crash.
 */
export class RememberedSessions implements SessionStore {
  /** Oldest use first. */
  private readonly sessions = new Map<string, Remembered>();

  create(folder: string, manifest: object, journal: Journal): void {
    this.sessions.set(folder, { manifest: JSON.stringify(manifest), journal: "", requests: new Map(), pages: [] });
    this.follow(folder, journal);
    FOLDER_STORE.create(folder, manifest, journal);
  }

  readManifest<T>(folder: string): T {
    return JSON.parse(this.use(folder).manifest);
  }

  writeManifest(folder: string, manifest: object): void {
    this.use(folder).manifest = JSON.stringify(manifest);
    FOLDER_STORE.writeManifest(folder, manifest);
  }

  /** Call it before a resume, so that no write of ours follows a link out of the folder. */
  repair(folder: string): void {
    this.use(folder);
    if (lstatIfPresent(folder)) removeLinks(folder);
    mkdirSync(join(folder, "turns"), { recursive: true, mode: 0o700 });
  }

  openJournal(folder: string): Journal {
    const [{ journal: lines }, path] = [this.use(folder), journalPath(folder)];
    const onDisk = existsSync(path) ? readFileSync(path, "utf8") : "";
    // The file is believed only when it gives a reason to stop: going on might repeat an effect.
    if (onDisk !== lines && intentsIn(onDisk).some((intent) => !lines.includes(intent))) {
      throw configError(
        "This session was carried on outside the server.",
        "Check what it did. If work is left, call the tool again to start a new session.",
      );
    }
    if (onDisk !== lines) writeAtomically(path, lines);
    return this.follow(folder, Journal.parse(lines, path));
  }

  readRequest(folder: string, turnId: string): TurnRequest {
    return this.use(folder).requests.get(turnId) as TurnRequest;
  }

  writeRequest(folder: string, request: TurnRequest): void {
    this.use(folder).requests.set(request.turnId, request);
    FOLDER_STORE.writeRequest(folder, request);
  }

  readResponse(): undefined {}

  writePages(folder: string, pages: Buffer[]): void {
    this.use(folder).pages = pages;
    FOLDER_STORE.writePages(folder, pages);
  }

  readPages(folder: string): Buffer[] {
    return this.use(folder).pages;
  }

  /** Call it after each run. Of a finished session the journal stays, so that an answer sent twice gets one result. */
  release(folder: string, isFinished: boolean): void {
    const session = this.sessions.get(folder);
    if (session) session.isRunning = false;
    if (session && isFinished) {
      session.isFinished = true;
      session.requests.clear();
      session.pages = [];
    }

    const idle = [...this.sessions].filter(([, { isRunning }]) => !isRunning);
    const finished = idle.filter(([, { isFinished }]) => isFinished);
    const open = idle.filter(([, { isFinished }]) => !isFinished);
    let chars = idle.reduce((sum, [, kept]) => sum + sizeOf(kept), 0);
    for (const [oldFolder, old] of [...finished.slice(0, -1), ...open.slice(0, -FEWEST_SESSIONS)]) {
      if (chars <= MOST_CHARS && this.sessions.size <= MOST_SESSIONS) return;
      chars -= sizeOf(old);
      this.sessions.delete(oldFolder);
    }
  }

  private use(folder: string): Remembered {
    const session = this.sessions.get(folder);
    if (!session) {
      throw configError(
        `This server has no session ${shorten(folder, 200)}. It finishes only the latest sessions that it started.`,
        "Pass the session that the brief ended with, or call the tool again to start a new one.",
      );
    }
    this.sessions.delete(folder);
    this.sessions.set(folder, session);
    return session;
  }

  private follow(folder: string, journal: Journal): Journal {
    const session = this.use(folder);
    session.isRunning = true;
    journal.copyTo((lines) => {
      session.journal += lines;
    });
    return journal;
  }
}

function sizeOf({ manifest, journal, requests, pages }: Remembered): number {
  const messages = [...requests.values()].flatMap((request) => request.messages.map(({ content }) => content));
  return [manifest, journal, ...messages, ...pages].reduce((sum, { length }) => sum + length, 0);
}

function intentsIn(journal: string): string[] {
  return journal.split("\n").filter((line) => line.startsWith(`["${INTENT}`));
}

/** Leaves only folders, and plain files that have no other name. */
function removeLinks(path: string): void {
  const stats = lstatSync(path);
  if (stats.isDirectory()) for (const name of readdirSync(path)) removeLinks(join(path, name));
  else if (!stats.isFile() || stats.nlink > 1) unlinkSync(path);
}
