import * as fc from "fast-check";
import { expect, test } from "vitest";
import { resolveSettings } from "../../src/config/resolve.ts";
import { SETTING_BY_KEY } from "../../src/config/settings.ts";
import { Failure } from "../../src/domain/failure.ts";
import { messageProblem, shapeGenerated } from "../../src/domain/message/rules.ts";
import { WrongAnswer } from "../../src/domain/prompt.ts";
import { parseReview } from "../../src/domain/review/answer.ts";
import { parsePlan } from "../../src/domain/split/plan.ts";
import { unwrapObject, unwrapText } from "../../src/domain/unwrap.ts";
import { parseArguments } from "../../src/hosts/arguments.ts";

const wrapping = fc.tuple(
  fc.constantFrom("", "<think>maybe {this}\n```</think>\n"),
  fc.constantFrom("", "Here is the answer:\n", "Sure! Have a look.\n\n", "提交信息如下：\n"),
  fc.constantFrom(["", ""], ["```\n", "\n```"], ["````text\n", "\n````\nHope that helps."]),
  fc.constantFrom("\n", "\r\n"),
);
const wrap = ([thinking, preamble, [open, close], lineEnd], text) =>
  (thinking + preamble + open + text + close).replaceAll("\n", lineEnd);
const words = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => text.trim() === text);

/** Runs a parser, letting through only the error that it is meant to throw. */
async function outcomeOf(parse, expectedError) {
  try {
    return await parse();
  } catch (error) {
    expect(error).toBeInstanceOf(expectedError);
    return undefined;
  }
}

test("any wrapping comes off an object and off a message", () => {
  fc.assert(
    fc.property(
      wrapping,
      fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })),
      words,
      words,
      (around, object, subject, body) => {
        expect(unwrapObject(wrap(around, JSON.stringify(object, null, 1)))).toEqual(JSON.parse(JSON.stringify(object)));
        const message = `fix: ${subject}\n\n${body}`;
        expect(unwrapText(wrap(around, message))).toBe(message);
      },
    ),
  );
});

test("any review answer is refused by name or has a score in range", () => {
  const field = (...likely) => fc.oneof(fc.constantFrom(...likely), fc.jsonValue({ maxDepth: 1 }));
  const finding = fc.record({ severity: field("P1", "p3"), message: field("bug"), lineNumber: field(3, "4", null) });
  const answer = fc.oneof(
    fc.jsonValue(),
    fc.record({ score: field(7, "8", 11, ""), summary: field("ok"), details: fc.array(finding, { maxLength: 1 }) }),
  );
  return fc.assert(
    fc.asyncProperty(answer, async (content) => {
      const review = (await outcomeOf(() => parseReview(content), WrongAnswer))?.review;
      if (review) expect(review.score >= 0 && review.score <= 10 && review.score === Number(content.score)).toBe(true);
    }),
  );
});

test("any plan is refused by name or gives each change to exactly one commit", () => {
  const changes = ["a/x", "a/x", "a/y", "z"].map((path, index) => ({
    id: `c${index + 1}`,
    paths: [path],
    isOptional: path === "z",
  }));
  const names = fc.subarray(["c1", "c2", "c3", "c4", "a/x", "a/y", "a/", "z", "nope"], { maxLength: 3 });
  return fc.assert(
    fc.asyncProperty(fc.array(names, { maxLength: 3 }), async (groups) => {
      const commits = groups.map((group) => ({ message: "feat: x", changes: group }));
      const planned = await outcomeOf(() => parsePlan({ commits }, changes), WrongAnswer);
      if (!planned) return;
      expect(planned.flatMap(({ ids }) => ids).sort()).toEqual(["c1", "c2", "c3", "c4"]);
      for (const [index, group] of groups.entries())
        expect(planned[index].ids).toEqual(expect.arrayContaining(group.filter((name) => /^c/.test(name))));
    }),
  );
});

test("a generated message is refused, or obeys the rules and is left alone a second time", () => {
  const rules = fc.record({
    structure: fc.constantFrom("subjectOnly", "subjectBody", "subjectBodyFooter"),
    scope: fc.constantFrom("auto", "required", "forbidden"),
    protocol: fc.constantFrom("none", "conventional", "semantic", "gitmoji"),
    ticket: fc.constantFrom(undefined, "AB-1"),
    enforcesStructure: fc.boolean(),
    signOff: fc.constantFrom(undefined, "Signed-off-by: A <a@example.com>"),
  });
  const text = fc.tuple(
    fc.constantFrom("", "feat: ", "fix(a)!: ", "✨ ", "✨ (a): ", "x(y): "),
    words,
    fc.constantFrom("", "\n", "\n\n"),
    words,
  );
  return fc.assert(
    fc.asyncProperty(rules, text, async (chosen, parts) => {
      const all = { ...chosen, customTypes: [], allowedScopes: [] };
      const message = await outcomeOf(() => shapeGenerated(parts.join(""), all), WrongAnswer);
      if (!message) return;
      expect([messageProblem(message, all), shapeGenerated(message, all)]).toEqual([undefined, message]);
      expect(message).toContain(chosen.ticket ?? "");
    }),
  );
});

test("--set gives any key a value of its own type, or a config error", () => {
  const value = fc.oneof(fc.string(), fc.json({ maxDepth: 1 }), fc.constantFrom("TRUE", "7", "a=b", "p0, P1", ""));
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...SETTING_BY_KEY.keys(), "__proto__", "review"), value, async (key, text) => {
      const chosen = await outcomeOf(
        () => resolveSettings({ flags: [], assignments: [`${key}=${text}`], env: {} }),
        Failure,
      );
      if (chosen) expect(chosen.values[key].constructor).toBe(SETTING_BY_KEY.get(key).default.constructor);
    }),
  );
});

test("a command line is refused, or keeps its --no-push", () => {
  const word = fc.oneof(
    fc.constantFrom("--no-push", "--commit-message", "--set", "--", "-x", "--repo", "--constructor", "."),
    fc.string(),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(word, { maxLength: 4 }), async (rest) => {
      const parsed = await outcomeOf(() => parseArguments(["bridge", "--repo", ".", ...rest], "/"), Failure);
      if (parsed) expect("no-push" in parsed.flags).toBe(rest.includes("--no-push"));
    }),
  );
});
