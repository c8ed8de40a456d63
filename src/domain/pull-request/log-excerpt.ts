import { shorten } from "../text.ts";

const TERMINAL_CODE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes are what is being removed
  /\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[ -/]{0,8}[0-~])|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff]/g;
/** GitHub's and Gitea's, and GitLab's with its stream's number. */
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z (?:[0-9a-f]{2}[OE][ +])?/gm;

/** Whole lines of a log as a terminal would leave them: no colours, times or overwritten progress bars. */
export function plainLog(text: string): string {
  const plain = text.replace(TERMINAL_CODE, "").replace(TIMESTAMP, "");
  if (!plain.includes("\r")) return plain;
  const lastDrawn = (line: string): string => line.split("\r").findLast(Boolean) ?? "";
  return plain.split("\n").map(lastDrawn).join("\n");
}

const MENTIONS_FAILURE =
  /error|fail|exception|panic|fatal|traceback|not ok|assert|expected|timed out|denied|not found|undefined ref|ERR!|\*\*\*|[✗✕✖×●]|^E {2}/i;
/** Empty, or the mark of a test that passed. */
const SAYS_NOTHING = /^\s*(?:$|[✓✔√] |--- PASS: )/;
const IS_HARMLESS =
  /^\s*(?:ok\b|PASS|=== RUN|##\[(?:group|command|warning)\]|\$ |\+ |(?:npm )?warn)|\bPASSED\b|\.\.\. ok$|(?<![\d.])0 (?:errors?|fail)|(?:errors?|failures?|failed)[:=] ?0\b(?!.*[:=] ?[1-9])|-W(?:no-)?error\b/i;
/** Says only that the job failed. What comes just before it usually says why. */
const CLOSING_LINE = /Process completed with exit code [1-9]|^ERROR: Job failed|^\W*Job failed|exitcode '[1-9]/;
/** How test runners and compilers report a failure, then how any program may. */
const RANKS = [
  /^\s*(?:FAIL(?:ED)?\b|--- FAIL|not ok\b|[✗✕✖×] |● .* › |E {3}|panic:|Traceback \(|##\[error\])|\bAssertion(?:Failed)?Error\b|\bpanicked at\b|\berror(?:\[E\d+\]| [A-Z]{2}\d+)?: |\.\.\. FAILED$|<<< (?:FAILURE|ERROR)/,
  /\b[A-Z]\w*(?:Error|Exception)\b|\b(?:Error|ERROR|FATAL|fatal|FAIL(?:ED|URE)?)\b|ERR!|\*\*\* |\d+ +error /,
  MENTIONS_FAILURE,
];

const LINE_CHARS = 300;
const LINES_BEFORE = 3;
const LINES_AFTER = 12;
const LAST_LINES = 12;
const KEPT_PER_RANK = 200;
const LAST_LINES_SHARE = 0.3;

type Line = [number: number, text: string];

interface Passage {
  rank: number;
  /** How many lines of the log differ from its own only in their numbers. */
  repeats: number;
  /** The line that reports a failure, and those after it. */
  lines: Line[];
  before: Line[];
}

/** Finds the part of a log that shows why it failed, in memory that does not grow with the log. */
export class LogExcerpt {
  private count = 0;
  private recent: Line[] = [];
  private closing: Line[] | undefined;
  private growing: Passage[] = [];
  private readonly passages = RANKS.map(() => new Map<string, Passage>());

  /** `text` is whole lines, without the last one's line break. */
  add(text: string): void {
    for (const whole of text.split("\n")) {
      const line: Line = [++this.count, whole];
      if (SAYS_NOTHING.test(whole)) continue;
      for (const passage of this.growing) passage.lines.push(detach(line));
      if (this.growing.length > 0) this.growing = this.growing.filter(({ lines }) => lines.length <= LINES_AFTER);
      if (MENTIONS_FAILURE.test(whole)) this.consider(line);
      if (this.recent.push(line) > 2 * LAST_LINES) this.recent = this.recent.slice(-LAST_LINES);
    }
  }

  private consider(line: Line): void {
    const text = line[1].slice(0, 4 * LINE_CHARS);
    if (CLOSING_LINE.test(text)) this.closing ??= [...this.recent.slice(1 - LAST_LINES), line].map(detach);
    if (CLOSING_LINE.test(text) || IS_HARMLESS.test(text)) return;
    const rank = RANKS.findIndex((pattern) => pattern.test(text));
    const kept = this.passages[rank];
    if (!kept) return;
    const shape = text.slice(0, LINE_CHARS).replace(/[0-9a-f]*\d[0-9a-f]*/g, "0");
    const known = kept.get(shape);
    if (known) known.repeats++;
    if (known) return;
    // The first failures cause the others, and the last ones stopped the job. So one in between is dropped.
    if (kept.size >= KEPT_PER_RANK) kept.delete([...kept.keys()][KEPT_PER_RANK / 2] as string);
    const passage = { rank, repeats: 1, lines: [detach(line)], before: this.recent.slice(-LINES_BEFORE).map(detach) };
    kept.set(detach([0, shape])[1], passage);
    this.growing.push(passage);
  }

  /** The chosen lines in the log's order, with the number of the line at which each stretch starts. */
  render(maxChars: number): string {
    const chosen = new Map<number, string>();
    let room = maxChars;
    const take = (lines: Line[], spare: number): void => {
      for (const [number, text] of lines) {
        if (chosen.has(number)) continue;
        if (room - text.length - 1 < spare) return;
        chosen.set(number, text);
        room -= text.length + 1;
      }
    };
    const last = (this.closing ?? this.recent.slice(-LAST_LINES).map(detach)).toReversed();
    const all = this.passages.flatMap((kept) => [...kept.values()]);
    // A line that the log repeats over and over is noise from tests that pass.
    const worth = ({ rank, repeats }: Passage): number => rank + (repeats > 20 ? RANKS.length : 0);
    const best = Math.min(...all.map(worth));
    take(last, maxChars * (1 - LAST_LINES_SHARE));
    for (const passage of all.filter((other) => worth(other) <= best + 1).sort((a, b) => worth(a) - worth(b)))
      take([...passage.lines, ...passage.before.toReversed()], 0);
    take(last, 0);
    const numbers = [...chosen.keys()].sort((a, b) => a - b);
    const startsStretch = (number: number, index: number): boolean => number - (numbers[index - 1] ?? 0) > 2;
    return numbers
      .map((number, index) => `${startsStretch(number, index) ? `[line ${number}]\n` : ""}${chosen.get(number)}`)
      .join("\n");
  }
}

/** A copy, since a piece of a string keeps the whole of it in memory. */
function detach([number, text]: Line): Line {
  return [number, Buffer.from(shorten(text, LINE_CHARS)).toString()];
}
