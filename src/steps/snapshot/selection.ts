import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { pathsIn } from "../../domain/diff/entries.ts";
import { foldersAbove, showPath, unquotePath } from "../../domain/diff/paths.ts";
import { configError } from "../../domain/failure.ts";
import { globMatcher } from "../../domain/globs.ts";
import type { Repository } from "../../git/repository.ts";
import { tryGit } from "../../git/run.ts";
import type { Selection } from "../../git/stage.ts";
import type { Context } from "../context.ts";
import type { AutoStaged } from "./staging.ts";

const WILDCARD = /[*?[]/;

/** A word after `--`, as a path from the repository's root. */
interface PathPattern {
  typed: string;
  path: string;
  matches(path: string): boolean;
}

export interface PathSelection extends Selection {
  patterns: PathPattern[];
  /** Only some edits are taken, whatever their paths, so what is staged in other files is not this run's. */
  isNarrowed?: boolean;
}

/** What `-- PATH…` and the exclusions select. Paths start at the `--repo` folder, as with `git -C`. */
export async function selectPaths(
  ctx: Context,
  repo: Repository,
  paths: string[],
  exclude: string[],
): Promise<PathSelection> {
  const isGlobExcluded = exclude.length > 0 ? await globMatcher(exclude) : undefined;
  if (paths.length === 0) return { isExcluded: isGlobExcluded, patterns: [] };
  const start = realpathSync(ctx.repoPaths[0] ?? ctx.cwd);
  const patterns = await Promise.all(paths.map((typed) => toPattern(repo, start, typed)));
  const named = new Set(patterns.map(({ path }) => path));
  const globs = patterns.filter(({ path }) => WILDCARD.test(path));
  const isSelected = (path: string): boolean =>
    [path, ...foldersAbove(path), ""].some((place) => named.has(place)) || globs.some(({ matches }) => matches(path));
  return { patterns, named, isExcluded: (path) => !isSelected(path) || isGlobExcluded?.(path) === true };
}

async function toPattern(repo: Repository, start: string, typed: string): Promise<PathPattern> {
  const { root } = repo;
  const absolute = resolve(start, typed);
  // An absolute path may reach the repository through a link, as /tmp does on macOS.
  const real =
    isAbsolute(typed) && existsSync(dirname(absolute))
      ? join(realpathSync(dirname(absolute)), basename(absolute))
      : absolute;
  const path = relative(root, real).replaceAll(sep, "/");
  if (typed === "" || path === ".." || path.startsWith("../") || isAbsolute(path)) {
    throw configError(
      `${showPath(typed) || "An empty path"} is not inside the repository.`,
      `Name a path under ${root}.`,
    );
  }
  const isWithin = (other: string): boolean => path === "" || other === path || other.startsWith(`${path}/`);
  // A name such as app/[id]/page.tsx is a file's, not a pattern.
  const isName =
    !WILDCARD.test(path) || existsSync(real) || (await tryGit(repo, ["cat-file", "-e", `HEAD:${path}`])).code === 0;
  if (isName) return { typed, path, matches: isWithin };
  // As in .gitignore, a glob with no folder in it matches at any depth.
  const glob = /\/./.test(typed) ? `/${path}` : path.replace(/[^/]*$/, "**/$&");
  const matchesGlob = await globMatcher([glob]);
  return { typed, path, matches: (other) => isWithin(other) || matchesGlob(other) };
}

/** A path that selects no change is probably misspelt, and the commit would silently lack that file. */
export async function assertPathsMatch(
  ctx: Context,
  repo: Repository,
  { patterns }: PathSelection,
  { raw, leftOut }: AutoStaged,
): Promise<void> {
  if (patterns.length === 0) return;
  const found = [...pathsIn(raw).map(unquotePath), ...leftOut.map(({ path }) => path)];
  const exact = new Set(found);
  for (const { typed, path, matches } of patterns) {
    if (exact.has(path) || found.some(matches)) continue;
    if (!existsSync(join(repo.root, path))) {
      throw configError(`${showPath(typed)} matches no changed file.`, "Check its spelling, or leave it out.");
    }
    if ((await tryGit(repo, ["check-ignore", "--quiet", "--", `./${path}`])).code === 0) {
      throw configError(`git ignores ${showPath(typed)}, and ignored files are never taken.`, "Leave it out.");
    }
    ctx.warn(`${showPath(typed)} has no change.`);
  }
}
