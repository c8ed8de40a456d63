import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inLargePieces } from "../../src/system/pieces.ts";

test("any chunks come out as the same bytes, in pieces that are large but for the last", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(1, 4096, 20_000, 65_536), { maxLength: 12 }), async (sizes) => {
      const chunks = sizes.map((size, at) => Buffer.alloc(size, at));
      const pieces = await Array.fromAsync(inLargePieces(chunks));
      expect(Buffer.concat(pieces).equals(Buffer.concat(chunks))).toBe(true);
      expect(pieces.slice(0, -1).filter(({ length }) => length < 48 * 1024)).toEqual([]);
    }),
  ));
