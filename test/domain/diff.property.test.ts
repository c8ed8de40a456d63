import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hunksOf, linesOf, parseDiff } from "../../src/domain/diff/parse.ts";
import { digest, packParts, showFiles } from "../../src/domain/diff/render.ts";
import { paginate } from "../../src/domain/pages.ts";
import { fenceLines } from "../../src/domain/prompt.ts";
import { applyHunks } from "../../src/domain/split/apply-hunks.ts";
import { parseStream } from "../../src/git/diff.ts";
import { sandbox } from "../support/sandbox.ts";

const LOOKALIKES = [
  "diff --git a/x b/x",
  "@@ -1 +1 @@",
  "--- a/x",
  "++ b/x",
  "\\ No newline at end of file",
  "",
  "\r",
  "a\u2028@@ -9 +9 @@",
];
const line = fc.oneof(fc.constantFrom(...LOOKALIKES), fc.string({ unit: "grapheme", maxLength: 8 }));
const content = fc
  .tuple(fc.array(line, { maxLength: 30, size: "max" }), fc.constantFrom("", "\n"))
  .map(([lines, end]) => lines.join("\n") + end);
const name = fc.string({ unit: fc.constantFrom(..."ab é中\"\\\t\n'-", " b/c"), minLength: 1, maxLength: 6 });
const rows = (text) => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

test("what git prints for any name and content parses back to that name and those lines", () => {
  const r = sandbox().repo("repo", { files: null });
  const git = (input, ...args) => spawnSync("git", args, { cwd: r.dir, env: r.env, input }).stdout.toString();
  const blob = (path, text) => `M 100644 inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (path, text) =>
    `commit refs/heads/x\ncommitter T <t@example.com> 1 +0000\ndata 0\n${blob(path, text)}`;
  fc.assert(
    fc.property(name, content, content, (path, before, after) => {
      fc.pre(before !== after);
      git(commit(path, before) + commit(path, after), "fast-import", "--force");
      const files = parseDiff(git("", "diff-tree", "-p", "x~", "x"));
      expect(files).toMatchObject([{ path, status: "modified" }]);
      for (const { kind, text, oldLine, newLine } of linesOf(files[0].body)) {
        if (kind === "added" || kind === "context") expect(text).toBe(rows(after)[newLine - 1]);
        if (kind === "removed" || kind === "context") expect(text).toBe(rows(before)[oldLine - 1]);
      }
      expect(files[0].added - files[0].removed).toBe(rows(after).length - rows(before).length);
      expect(applyHunks(Buffer.from(before), Buffer.from(after), hunksOf(files[0].body)).toString()).toBe(after);
    }),
  );
});

const addedFile = (text, index) =>
  `diff --git a/f${index} b/f${index}\nnew file mode 100644\n@@ -0,0 +1 @@\n+${text.replaceAll("\n", "\n+")}\n`;
const patch = fc.array(content, { minLength: 1, maxLength: 5 }).map((texts) => texts.map(addedFile).join(""));

test("a patch parses the same however it is cut into chunks", () =>
  fc.assert(
    fc.asyncProperty(patch, fc.integer({ min: 1, max: 200 }), async (text, size) => {
      const bytes = Buffer.from(text);
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      );
      const files = [];
      for await (const batch of parseStream(chunks)) files.push(...batch);
      expect(files).toEqual(parseDiff(text));
    }),
  ));

test("any text parses and renders without an error", () => {
  fc.assert(
    fc.property(content, (text) => {
      const files = parseDiff(`diff --${text}`);
      expect(showFiles(files, { lineNumbers: true })).toHaveLength(files.length);
    }),
  );
});

test("parts hold every line once, and a digest names every file", () => {
  fc.assert(
    fc.property(patch, fc.integer({ min: 100, max: 600 }), (text, size) => {
      const shown = showFiles(parseDiff(text));
      const packed = packParts(shown, size).flatMap((part) => part.text.split("\n"));
      expect(packed.filter((row) => !row.startsWith("==="))).toEqual(shown.flatMap(({ body }) => body.split("\n")));
      expect(
        digest(shown, size)
          .split("\n")
          .filter((row) => row.startsWith("===")),
      ).toEqual(shown.map(({ heading }) => heading));
    }),
  );
});

test("pages keep all of a text within the byte and line limits", () => {
  const long = fc
    .tuple(fc.constantFrom("x", "中", "😀", "x😀", "\n"), fc.nat(3000))
    .map(([unit, count]) => unit.repeat(count));
  fc.assert(
    fc.property(
      fc.array(long, { minLength: 1, maxLength: 6 }),
      fc.integer({ min: 1000, max: 18_000 }),
      fc.boolean(),
      (pieces, pageBytes, isApart) => {
        const pages = paginate(isApart ? pieces : [pieces.join("")], pageBytes).map(String);
        expect(Math.max(...pages.map((page) => Buffer.byteLength(page)))).toBeLessThanOrEqual(pageBytes);
        expect(pages.some((page) => page.split("\n").some((row) => row.length > 2000))).toBe(false);
        expect(
          pages
            .map((page) => page.replace(/^Page \d+ of \d+\n/, ""))
            .join("")
            .replaceAll("\n↪", ""),
        ).toBe(`${pieces.join(isApart ? "\n" : "")}\n`);
      },
    ),
  );
});

test("no text can close its own fence", () => {
  fc.assert(
    fc.property(content, (text) => {
      const fenced = fenceLines("data", `${text}\n${fenceLines("inner", text).join("\n")}`).join("\n");
      expect(fenced.split(fenced.split("\n").at(-1))).toHaveLength(2);
    }),
  );
});
