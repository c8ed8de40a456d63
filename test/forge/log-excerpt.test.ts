import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LogExcerpt, plainLog } from "../../src/domain/pull-request/log-excerpt.ts";
import { numberedLines } from "../support/forge/clone.ts";

function excerptOf(log: string, maxChars = 3000): string {
  const excerpt = new LogExcerpt();
  excerpt.add(plainLog(log));
  return excerpt.render(maxChars);
}

const NOISE = [
  numberedLines(2000, "✓ reports an error for input"),
  numberedLines(2000, "ERROR retrying request"),
  numberedLines(500, "Error: expected by test"),
  numberedLines(500, "gcc -Werror -c error.c -o part"),
].join("");
const CLEAN_UP = `##[error]Process completed with exit code 1.\n${numberedLines(60, "Post job cleanup")}`;

describe("a log's excerpt", () => {
  it.each([
    ["jest", "  ● cart › adds\n\n    Expected: 4\n    Received: 3", "Received: 3"],
    [
      "pytest",
      ">       assert total == 4\nE       assert 3 == 4\n\ntests/test_cart.py:9: AssertionError",
      "test_cart.py:9",
    ],
    ["go", "    cart_test.go:9: got 3, want 4\n--- FAIL: TestAdd (0.00s)", "got 3, want 4"],
    ["cargo", "error[E0308]: mismatched types\n --> src/cart.rs:9:5", "cart.rs:9:5"],
    ["tsc", "src/cart.ts(9,5): error TS2322: Type 'string' is not assignable", "cart.ts(9,5)"],
    ["eslint", "/app/cart.js\n  9:5  error  'x' is not defined  no-undef", "/app/cart.js"],
    ["node", "TypeError: cart.add is not a function\n    at cart.js:9", "cart.js:9"],
    ["the shell", "./deploy.sh: line 9: terraform: command not found", "terraform"],
  ])("finds a failure by %s between lines that only mention errors", (_, failure, wanted) => {
    const excerpt = excerptOf(`${NOISE}${failure}\n${NOISE}${CLEAN_UP}`);
    expect(excerpt).toContain(wanted);
    expect(excerpt).not.toContain("cleanup 60");
  });

  it("ends where the job failed if nothing says why", () => {
    expect(excerptOf(`${numberedLines(900)}the last words\n${CLEAN_UP}`)).toMatch(/the last words\n.*exit code 1\.$/);
  });

  it("leaves what a terminal would show", () => {
    const log =
      "2027-01-04T10:00:00.1234567Z \x1b[1;31mred\x1b[0m\r\nsection_start:1:build\r\x1b[0K10%\r100%\r\n\x1b]8;;http://x\x07link\x1b]8;;\x07";
    expect(plainLog(log)).toBe("red\n100%\nlink");
  });

  it("stays near its size and holds no control character, whatever the log", () => {
    const piece = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("\n", "\r", "\x1b[", "FAIL ", "error: ", "x".repeat(900)),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 200, size: "max" }), (pieces) => {
        const excerpt = excerptOf(pieces.join(""), 1000);
        expect(excerpt.replace(/^\[line \d+\]\n/gm, "").length).toBeLessThanOrEqual(1000);
        expect(excerpt).not.toMatch(/[^\t\n -\uffff]/);
      }),
      { seed: 16 },
    );
  });
});
