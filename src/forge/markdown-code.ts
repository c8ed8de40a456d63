import { fromMarkdown } from "mdast-util-from-markdown";

export interface Range {
  start: number;
  end: number;
}

interface Node {
  type: string;
  position?: { start: { offset?: number }; end: { offset?: number } };
  children?: Node[];
}

// The parser knows CommonMark. The forges' extensions can end a block or a span where it does not.
/** Front matter, GitLab's `>>>` quotes, and blocks of mathematics. */
const FOREIGN_BLOCK = /^\s*(?:---|\+\+\+|;;;)|(?:^|\n)[ >]*(?:>>>\s*(?:\n|$)|\$\$|\\\[\s*\n)/;
/** Under a footnote or a description, indented lines are prose. */
const INDENTS_PROSE = /^ {0,3}(?:\[\^[^\]\n]+\]:|[:~] )/m;
const TABLE_RULE = /^[ >|:]*-[ |:-]*$/m;

// The parser takes quadratic time on some input that nobody writes: a minute for 60 KB of unmatched emphasis.
/** Emphasis cannot change where code starts or ends, so it is not parsed. */
const WITHOUT_EMPHASIS = { extensions: [{ disable: { null: ["attention"] } }] };
/** For each of these, the parser may search the rest of the paragraph. */
const OPENER = /<[!?]|\]\(/g;
const MAX_OPENERS = 300;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20}/m;

/** The code blocks and spans that every forge shows as code, in order. What is in doubt is left out. */
export function codeRanges(text: string): Range[] {
  if (DEEP_NESTING.test(text) || (text.match(OPENER)?.length ?? 0) > MAX_OPENERS) return [];
  const nodes = descendants(fromMarkdown(text, WITHOUT_EMPHASIS));
  const blocks = nodes.filter(({ type }) => type === "code").map(rangeOf);
  const prose = outside(text, { start: 0, end: text.length }, blocks);
  if (FOREIGN_BLOCK.test(prose)) return [];
  const isFenced = ({ start }: Range): boolean => text.startsWith("```", start) || text.startsWith("~~~", start);
  const spans = nodes.filter(({ type }) => /^(?:paragraph|heading)$/.test(type)).flatMap((node) => spansOf(node, text));
  return [...(INDENTS_PROSE.test(prose) ? blocks.filter(isFenced) : blocks), ...spans].sort(byStart);
}

/** One backtick that a forge reads otherwise shifts every later pair, so a paragraph's spans stand or fall together. */
function spansOf(paragraph: Node, text: string): Range[] {
  const spans = descendants(paragraph)
    .filter(({ type }) => type === "inlineCode")
    .map(rangeOf);
  const prose = outside(text, rangeOf(paragraph), spans);
  const code = spans.map(({ start, end }) => text.slice(start, end)).join("");
  const isInDoubt =
    (TABLE_RULE.test(prose) && /(?<!\\)\||\n/.test(code)) ||
    (prose.includes("$") && code.includes("$")) ||
    (prose.includes("[[") && code.includes("]]")) ||
    prose.split(/\s/).some((word) => /:\/\/|www\./i.test(word) && word.includes("`"));
  return isInDoubt ? [] : spans;
}

/** The text of `whole` with a single backtick in place of each hole. */
function outside(text: string, whole: Range, holes: Range[]): string {
  const starts = [whole.start, ...holes.map(({ end }) => end)];
  return starts.map((start, index) => text.slice(start, holes[index]?.start ?? whole.end)).join("`");
}

function descendants(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children ?? []) nodes.push(child);
  return nodes.sort((a, b) => byStart(rangeOf(a), rangeOf(b)));
}

function rangeOf({ position }: Node): Range {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

function byStart(a: Range, b: Range): number {
  return a.start - b.start;
}
