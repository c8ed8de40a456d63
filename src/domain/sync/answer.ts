import * as z from "zod/mini";
import { WrongAnswer } from "../prompt.ts";
import { assertNoSecrets, type Secret, type SecretPolicy, scanText } from "../secrets/gate.ts";
import { parseShape } from "../shape.ts";
import { listSome, shorten, splitLines } from "../text.ts";
import { type Conflict, contextOf, decode, encode, type LineConflict, type Resolution } from "./conflict.ts";
import { acceptsText, conflictId } from "./prompt.ts";

const resolution = z.object(
  {
    id: z.string("must be a conflict's id"),
    text: z.nullish(z.string("must be a string")),
    take: z.nullish(z.enum(["branch", "target"], 'must be "branch" or "target"')),
  },
  "must be an object",
);
const answer = z.object({ resolutions: z.array(resolution, "must be a list") });

const MARKER = /^\s*(?:(?:<{7,}|>{7,}|\|{7,})(?: |$)|={7}$)/;

/** A resolution for each conflict's key. Throws WrongAnswer with everything that is wrong, or SECRET_DETECTED. */
export async function parseResolutions(
  content: unknown,
  conflicts: Conflict[],
  policy: SecretPolicy,
): Promise<Record<string, Resolution>> {
  const given = parseShape(answer, content).resolutions;
  const ids = conflicts.map((_, place) => conflictId(place));
  const problems = given.flatMap(({ id }) =>
    ids.includes(id) ? [] : `${JSON.stringify(shorten(id, 20))} is no conflict`,
  );
  const resolutions: Record<string, Resolution> = {};
  const secrets: Secret[] = [];
  for (const [place, conflict] of conflicts.entries()) {
    const refuse = (problem: string): number => problems.push(`${conflictId(place)} ${problem}`);
    const [own, repeated] = given.filter(({ id }) => id === conflictId(place));
    const text = own?.text ?? undefined;
    if (!own || repeated) refuse(own ? "is resolved twice" : "has no resolution");
    else if (Boolean(own.take) === (text !== undefined)) refuse('needs either "text" or "take"');
    else if (own.take) resolutions[conflict.key] = { take: own.take };
    else if (!acceptsText(conflict)) refuse('can have only "take"');
    else if (text !== undefined) {
      const fault = faultIn(text, conflict);
      if (fault) refuse(fault);
      secrets.push(...(await secretsIn(text, conflict, policy)));
      resolutions[conflict.key] = { bytes: encode(text, conflict) };
    }
  }
  await assertNoSecrets(secrets, policy.allow, "Answer again without it.");
  if (problems.length > 0) throw new WrongAnswer(`${listSome(problems, 30)}.`);
  return resolutions;
}

function faultIn(text: string, conflict: LineConflict): string | undefined {
  const show = (bytes: string): string => decode(bytes, conflict);
  const sides = Object.values(conflict.lines).map(show);
  const known = new Set(sides.flatMap((side) => side.split("\n")));
  const fresh = text.split(/\r?\n/).filter((line) => !known.has(line));
  if (fresh.some((line) => MARKER.test(line))) return "still holds a conflict marker";
  if (fresh.includes("...") && text.trim() === "...") return "still holds the placeholder";
  if (text.includes("[REDACTED]") && !sides.some((side) => side.includes("[REDACTED]")))
    return 'holds [REDACTED], which stands for a secret that you cannot see: use "take"';
  if (!conflict.isUtf8 && /[\u0100-\uffff]/.test(text)) return "is not in UTF-8, so its text can hold only Latin-1";

  const { before, after } = contextOf(conflict.file, conflict.place);
  const [above, below] = [show(before.join("")), show(after.join("")).trimEnd()];
  const repeatsContext = (lines: string): boolean => lines.startsWith(above) && lines.trimEnd().endsWith(below);
  // One short line, such as a closing brace, may well come twice.
  const isTelling = before.length + after.length > 1 && /\w/.test(above + below);
  if (isTelling && repeatsContext(text) && !sides.some(repeatsContext))
    return "repeats the lines around the conflict: give only those that replace the marked block";
  return undefined;
}

// A value's telling name may stand on a line above the conflict.
async function secretsIn(text: string, conflict: LineConflict, { known }: SecretPolicy): Promise<Secret[]> {
  const { before, after } = contextOf(conflict.file, conflict.place);
  const lines = [
    decode(before.join(""), conflict),
    text.replace(/(?<=[^\n])$/, "\n"),
    decode(after.join(""), conflict),
  ];
  const { hits } = await scanText(lines.join(""), conflict.paths[0] as string, known);
  const lastOwnLine = before.length + splitLines(text).length;
  return hits
    .filter(({ lineNumber, lastLine }) => lastLine > before.length && lineNumber <= lastOwnLine)
    .map((hit) => ({ ...hit, lineNumber: hit.lineNumber - before.length + conflict.lineNumber - 1 }));
}
