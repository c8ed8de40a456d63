import * as fc from "fast-check";

export const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  latin1: (text) => Buffer.from(text, "latin1"),
  utf16le: (text) => Buffer.from(text, "utf16le"),
  utf16be: (text) => Buffer.from(text, "utf16le").swap16(),
};

const choices = fc.array(fc.boolean(), { maxLength: 3 });

/** A text as a diff lists it: runs of removed and added lines between kept ones, each line chosen or not. */
export const editedText = fc
  .record({
    blocks: fc.array(fc.record({ removed: choices, added: choices }), { minLength: 1, maxLength: 4 }),
    encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
    lineEnd: fc.constantFrom("\n", "\r\n"),
    endsLastLine: fc.boolean(),
  })
  .map(({ blocks, ...form }) => {
    const line = (sign, block) => (isChosen, index) => ({ sign, isChosen, words: `é ${sign}${block}.${index}` });
    const runs = blocks.map(({ removed, added }, block) => ({
      kept: line(" ", block)(false, 0),
      removed: removed.map(line("-", block)),
      added: added.map(line("+", block)),
    }));
    return { ...form, runs, lines: runs.flatMap(({ kept, removed, added }) => [kept, ...removed, ...added]) };
  })
  .filter(({ lines }) => lines.some(({ isChosen }) => isChosen))
  // Were only one side of an unended last run empty, git would list the kept line before it as changed too.
  .filter(({ runs, endsLastLine }) => endsLastLine || !runs.at(-1).removed.length === !runs.at(-1).added.length);

/** The bytes of the text with the changed lines that pass `isApplied` applied. */
export function textWith({ runs, encoding, lineEnd, endsLastLine }, isApplied) {
  const lines = runs.flatMap(({ kept, removed, added }) => {
    const paired = removed.length === added.length && removed.flatMap((line, index) => [line, added[index]]);
    return [kept, ...(paired || [...removed, ...added]).filter((line) => isApplied(line) === (line.sign === "+"))];
  });
  const { kept, removed, added } = runs.at(-1);
  const unended = endsLastLine ? [] : [removed.at(-1) ?? kept, added.at(-1)];
  const text = lines.map(({ words }) => words).join(lineEnd) + (unended.includes(lines.at(-1)) ? "" : lineEnd);
  return ENCODINGS[encoding](encoding.startsWith("utf16") ? `\ufeff${text}` : text);
}
