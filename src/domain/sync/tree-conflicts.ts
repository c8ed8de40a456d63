import type { PathStates } from "../diff/entries.ts";
import { quotePath } from "./path-bytes.ts";

/** Paths that conflict together: one file, or every name that a rename or a clash of kinds involves. */
export interface TreeConflict {
  gitPaths: string[];
  /** git's stable names for what went wrong, such as "contents" or "modify/delete". */
  kinds: string[];
  base: PathStates;
  ours: PathStates;
  theirs: PathStates;
}

export interface MergedTree {
  /** Where text conflicts, its file holds git's markers. */
  tree: string;
  conflicts: TreeConflict[];
}

const STAGES = ["base", "ours", "theirs"] as const;

/** Parses the output of `git merge-tree --write-tree -z`, read as latin1. */
export function parseMergedTree(output: string): MergedTree {
  const fields = output.split("\0");
  const stagesEnd = fields.indexOf("");
  const byPath = new Map<string, TreeConflict>();
  const conflictAt = (gitPaths: string[]): TreeConflict => {
    const known = [...new Set(gitPaths.flatMap((gitPath) => byPath.get(gitPath) ?? []))];
    const joined: TreeConflict = {
      gitPaths: [...new Set([...known.flatMap((other) => other.gitPaths), ...gitPaths])],
      kinds: known.flatMap((other) => other.kinds),
      base: new Map(),
      ours: new Map(),
      theirs: new Map(),
    };
    for (const gitPath of joined.gitPaths) byPath.set(gitPath, joined);
    return joined;
  };

  // Each message is a count, that many paths, a kind and a sentence. Advice about submodules may follow the last.
  for (let at = stagesEnd + 1; /^\d+$/.test(fields[at] ?? ""); at += Number(fields[at]) + 3) {
    const kindAt = at + 1 + Number(fields[at]);
    const kind = /^CONFLICT ?\((.+)\)$/.exec(fields[kindAt] ?? "")?.[1];
    if (kind) conflictAt(fields.slice(at + 1, kindAt).map(quotePath)).kinds.push(kind);
  }
  for (const field of fields.slice(1, stagesEnd)) {
    const tab = field.indexOf("\t");
    const gitPath = quotePath(field.slice(tab + 1));
    const stage = STAGES[Number(field[tab - 1]) - 1] ?? "base";
    (byPath.get(gitPath) ?? conflictAt([gitPath]))[stage].set(gitPath, field.slice(0, tab - 2));
  }
  return { tree: fields[0] as string, conflicts: [...new Set(byPath.values())] };
}
