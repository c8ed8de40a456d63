import { type FileDiff, sideOf } from "./parse.ts";

/** What Git LFS commits in place of a file. The content itself leaves with the push. */
export interface LfsPointer {
  oid: string;
  size: number;
}

export interface LfsChange {
  path: string;
  before: LfsPointer | undefined;
  after: LfsPointer;
}

/** A pointer is under 1,024 bytes, and a body holds two at most. */
const LONGEST_BODY = 2200;
const POINTER = /^oid sha256:([0-9a-f]{64})\r?\nsize (\d+)\r?$/m;

export function lfsChangeOf({ path, body }: FileDiff): LfsChange | undefined {
  if (body.length > LONGEST_BODY || !body.includes("+oid sha256:")) return undefined;
  const after = pointerIn(sideOf(body, "new"));
  return after && { path, before: pointerIn(sideOf(body, "old")), after };
}

function pointerIn(text: string): LfsPointer | undefined {
  const [, oid, size] = POINTER.exec(text) ?? [];
  return oid ? { oid, size: Number(size) } : undefined;
}
