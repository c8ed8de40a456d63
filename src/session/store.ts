import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { writeAtomically } from "../system/files.ts";
import { journalPath, openSessionFile, pagePath, readManifest, requestPath, writeManifest } from "./folder.ts";
import { Journal } from "./journal.ts";
import { readResponse, type TurnRequest } from "./requests.ts";

/** Where sessions are kept between their runs, each under the path of its folder. */
export interface SessionStore {
  create(folder: string, manifest: object, journal: Journal): void;
  readManifest<T>(folder: string): T;
  writeManifest(folder: string, manifest: object): void;
  /** Call it while holding the session. */
  openJournal(folder: string): Journal;
  readRequest(folder: string, turnId: string): TurnRequest;
  writeRequest(folder: string, request: TurnRequest): void;
  /** An answer that was left for the turn, if any. */
  readResponse(folder: string, turnId: string): unknown;
  /** Replaces the pages of the last brief. */
  writePages(folder: string, pages: Buffer[]): void;
}

/** Keeps each session in its folder, for any later process to resume. */
export const FOLDER_STORE: SessionStore = {
  create(folder, manifest, journal) {
    journal.keepAt(journalPath(folder));
    writeManifest(folder, manifest);
  },
  readManifest,
  writeManifest,
  openJournal: (folder) => openSessionFile(folder, () => Journal.load(journalPath(folder))),
  readRequest: (folder, turnId) =>
    openSessionFile(folder, () => JSON.parse(readFileSync(requestPath(folder, turnId), "utf8"))),
  writeRequest: (folder, request) =>
    writeAtomically(requestPath(folder, request.turnId), JSON.stringify(request, null, 2)),
  readResponse,
  writePages(folder, pages) {
    const pageFolder = dirname(pagePath(folder, 1));
    if (existsSync(pageFolder)) rmSync(pageFolder, { recursive: true });
    mkdirSync(pageFolder);
    // The pages count only once the brief is recorded, so a crash here just has them written again.
    for (const [index, page] of pages.entries()) writeFileSync(pagePath(folder, index + 1), page);
  },
};
