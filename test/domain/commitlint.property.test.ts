import * as fc from "fast-check";
import { expect, test } from "vitest";
import { UNKNOWN } from "../../src/config/commitlint/evaluate.ts";
import { readScript } from "../../src/config/commitlint/script.ts";

const read = (source) => readScript(source, () => UNKNOWN);

test("a script of literals, constants and spreads reads as it would run", () => {
  const leaf = fc.oneof(fc.string(), fc.nat(), fc.boolean());
  const object = fc.dictionary(fc.constantFrom("a", "b", "type-enum", "1"), fc.oneof(leaf, fc.array(leaf)), {
    noNullPrototype: true,
  });
  fc.assert(
    fc.property(object, object, fc.array(leaf), (first, second, list) => {
      const [a, b, c] = [first, second, list].map((value) => JSON.stringify(value));
      const source = `const one = ${a}, all = { two: ${b} }, list = ${c}; const { two } = all;
        export default { ...one, list: [...list, 1], ...two };`;
      expect(read(source)).toEqual({ ...first, list: [...list, 1], ...second });
    }),
  );
});

test("a list that doubles on every line is given up", () => {
  const lines = Array.from({ length: 60 }, (_, at) => `const a${at + 1} = [...a${at}, ...a${at}];`);
  expect(read(`const a0 = [1]; ${lines.join("")} export default { list: a60 };`)).toEqual({ list: UNKNOWN });
});
