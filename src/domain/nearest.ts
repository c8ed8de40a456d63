import { distance } from "fastest-levenshtein";

/** What a word that we do not know means here, such as `amend` for `commit --amend`. */
export type Synonyms = Readonly<Record<string, string>>;

const LONGEST_NAME = 200;
const LETTERS_PER_SLIP = 4;
const MOST_SLIPS = 3;

/**
 * The hint for a name that we do not know: a synonym or a near spelling, or else "". A far guess is worse than none,
 * because an agent runs what it is offered. A synonym counts only if it, or its first word, is among `known`.
 */
export function didYouMean(typed: string, known: readonly string[], synonyms: Synonyms = {}): string {
  const whole = typed.slice(0, LONGEST_NAME).toLowerCase();
  const lookUp = (name: string): string | undefined => {
    const meant = Object.hasOwn(synonyms, name) ? (synonyms[name] as string) : undefined;
    return meant && (known.includes(meant) || known.includes(firstWord(meant))) ? meant : nearest(name, known);
  };
  // The second word of a command line may be an argument.
  const meant = lookUp(whole) ?? lookUp(firstWord(whole)) ?? completion(whole, known);
  return meant ? `Did you mean ${meant}?` : "";
}

const firstWord = (text: string): string => text.split(" ", 1)[0] as string;
const bare = (name: string): string => name.toLowerCase().replace(/^-+/, "");

function nearest(typed: string, known: readonly string[]): string | undefined {
  const near = known.map((name) => ({ name, slips: slipsBetween(bare(typed), bare(name)) }));
  return near.filter(({ slips }) => Number.isFinite(slips)).sort((a, b) => a.slips - b.slips)[0]?.name;
}

/** Infinite if the names are not near. Each part is judged alone, or a long shared prefix would make any two near. */
function slipsBetween(typed: string, name: string): number {
  const [typedParts, parts] = [typed.split(/[. ]/), name.split(/[. ]/)];
  if (typedParts.length !== parts.length) return distance(typed, name) <= 1 ? 1 : Number.POSITIVE_INFINITY;
  return parts.reduce((sum, part, index) => sum + slipsInWord(typedParts[index] as string, part), 0);
}

function slipsInWord(typed: string, word: string): number {
  const letters = (text: string): string => [...text].sort().join("");
  const edits = distance(typed, word);
  const slips = edits === 2 && letters(typed) === letters(word) ? 1 : edits;
  const allowed = Math.min(MOST_SLIPS, Math.floor(Math.max(typed.length, word.length) / LETTERS_PER_SLIP));
  // "no-commit" is three slips from "commit", and means the opposite.
  const isOpposite = slips > 1 && typed.startsWith("no-") !== word.startsWith("no-");
  return slips <= allowed && !isOpposite ? slips : Number.POSITIVE_INFINITY;
}

/** The only name that starts with the typed words, as `--dry-run` does with `--dry`. */
function completion(typed: string, known: readonly string[]): string | undefined {
  const longer = known.filter((name) => [" ", "-"].some((gap) => bare(name).startsWith(bare(typed) + gap)));
  return longer.length === 1 && bare(typed) !== "no" ? longer[0] : undefined;
}

/** The guess, if there is one, then every known name after `lead`, as in "The hosts are". */
export function hintAmong(typed: string, known: readonly string[], lead: string): string {
  return `${didYouMean(typed, known)} ${lead} ${known.join(", ")}.`.trim();
}
