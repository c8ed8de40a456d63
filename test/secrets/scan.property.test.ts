import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { anyOf } from "../../src/domain/secrets/markers.ts";
import { PRESET_MARKERS } from "../../src/domain/secrets/preset.ts";
import { diffMayHoldSecret, findSecrets, mayHoldSecret } from "../../src/domain/secrets/scan.ts";
import { asDiffBody, madeUp, madeUpCredentials } from "./credentials.ts";
import { SPELLINGS } from "./spellings.ts";

const { value } = madeUp("client secret in JSON");
const credentials = [
  ...[1, 2, 3].flatMap(madeUpCredentials).map(({ text }) => text),
  ...Object.values(SPELLINGS).flatMap((spellings) => spellings.map((spelling) => `${spelling.replace("@@", value)}\n`)),
];

/** A credential with a few characters cut out or put in, so that it lies on either side of its rule's edge. */
const damagedCredential = fc
  .tuple(fc.constantFrom(...credentials), fc.nat(), fc.nat(3), fc.constantFrom("", " ", "\n", "-", "_", '"', "A", "7"))
  .map(([text, at, cut, insert]) => text.slice(0, at % text.length) + insert + text.slice((at % text.length) + cut));
const texts = fc.array(fc.oneof(damagedCredential, fc.string()), { maxLength: 5 }).map((parts) => parts.join(""));

it("returns sorted matches that do not overlap, and never without the first test saying so", async () => {
  await fc.assert(
    fc.asyncProperty(texts, fc.constantFrom("+", "-", " "), async (text, prefix) => {
      const matches = await findSecrets(text, "a.txt");
      const edges = [0, ...matches.flatMap(({ start, end }) => [start, end]), text.length];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      if (matches.length > 0)
        expect([mayHoldSecret(text), diffMayHoldSecret(asDiffBody(text, prefix))]).toEqual([true, true]);
    }),
  );
});

/** Runs one rule of the preset with no marker in its way. */
function isReportedBy(name: string, content: string, filePath: string): boolean {
  let reported = false;
  const context = { createTranslator: () => () => ({}), report: () => (reported = true) };
  const rule = rules.find(({ meta }) => meta.id === `@secretlint/secretlint-rule-${name}`);
  rule?.create(context as never, {}).file?.({ content, filePath } as never);
  return reported;
}

it("never keeps a preset rule from text that it would report", () => {
  fc.assert(
    fc.property(texts, fc.constantFrom("a.txt", ".npmrc", "package.json"), (text, filePath) => {
      for (const [name, markers] of Object.entries(PRESET_MARKERS)) {
        if (isReportedBy(name, text, filePath)) expect(text).toMatch(anyOf(markers));
      }
    }),
  );
});
