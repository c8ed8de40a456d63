import { joinLines } from "../domain/text.ts";
import type { BriefStyle } from "./brief.ts";
import { pagePath } from "./folder.ts";

/** Agents cut the output of a command that exits non-zero near 10,000 bytes. */
const PRINTED_WHOLE_BYTES = 9000;

/** For an agent that runs us in a shell. `spell` writes a command of ours as this copy was started. */
export function shellBrief(pageBytes: number, spell: (...words: string[]) => string): BriefStyle {
  return {
    pageBytes,
    closing(folder, shape) {
      const resume = spell("resume", folder, "--answer");
      // cmd and PowerShell have no here-documents.
      if (process.platform === "win32") {
        return `Save your answers as a UTF-8 file outside the repository:\n${shape}\nThen run:\n${resume} FILE`;
      }
      return `Then run, with your answers:\n${resume} - <<'EOF'\n${shape}\nEOF`;
    },
    show({ folder, whole, tasks, closing, pages }) {
      const paths = pages.map((_, index) => pagePath(folder, index + 1));
      const where = joinLines(
        `The brief is too long to print. Read all of it first: page${pages.length > 1 ? `s 1 to ${pages.length}` : " 1"}.`,
        ...(paths.length > 8 ? [paths[0], "...", paths.at(-1)] : paths),
        `Or print a page: ${spell("brief", folder, "--page", "1")}`,
      );
      const mayFit = pages.reduce((bytes, { length }) => bytes + length, 0) < 2 * PRINTED_WHOLE_BYTES;
      const choices = [...(mayFit ? [whole()] : []), `${tasks}\n\n${where}\n\n${closing}`];
      return choices.find((text) => Buffer.byteLength(text) <= PRINTED_WHOLE_BYTES) ?? where;
    },
  };
}
