import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { configError, type Failure, ifPossible } from "../../domain/failure.ts";
import { shorten } from "../../domain/text.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/run.ts";
import { historyPath } from "../../history/locations.ts";
import { lstatIfPresent } from "../../system/files.ts";
import { findRoot } from "../work-tree.ts";

/** The folders that the agent may work in: the client's roots and the server's own. Every path is a real one. */
export class Roots {
  private readonly own: string;
  private readonly clients: string[];

  constructor(own: string, clients: string[]) {
    this.own = realPath(own);
    this.clients = clients.map(realPath);
  }

  /** For a call that names no `repo`. Some clients start their servers in the home folder, or in `/`. */
  get usual(): string {
    const isProject = findRoot(this.own) && !this.clients.some((root) => isWithin(root, this.own));
    return isProject || this.clients.includes(this.own) ? this.own : (this.clients[0] ?? this.own);
  }

  /** The real path of the folder that a `repo` argument names. */
  admitFolder(given: string): string {
    const folder = realPath(resolve(this.usual, given));
    if (this.holds(folder)) return folder;
    throw this.outside(`repo ${shorten(given, 200)}`);
  }

  /** The agent can write a `.git` file, a link or a git config of its own, and each can lead git somewhere else. */
  async admitRepository(repo: Repository): Promise<void> {
    const [root, gitDir] = [realPath(repo.root), realPath(repo.gitDir)];
    const dotGit = join(root, ".git");
    // A root may be one folder of a larger repository.
    const isReached = this.holds(root) || this.all().some((folder) => findRoot(folder) === root);
    const isPlain = gitDir === dotGit;
    const isOwnGitDir = isPlain || this.holds(gitDir) || (await pointsBack(repo, gitDir, dotGit));
    const commonDir = !isPlain && basename(dirname(gitDir)) === "worktrees" ? dirname(dirname(gitDir)) : gitDir;
    const isKeptInside = [repo.indexPath, repo.objectsPath]
      .map(realPath)
      .every((path) => isWithin(path, commonDir) || this.holds(path));
    if (!(isReached && (isPlain || isNamedBy(dotGit, gitDir)) && isOwnGitDir && isKeptInside)) {
      throw this.outside(`A part of the repository at ${repo.root}`);
    }
    // Reports and the pass history are written here.
    const link = linksIn(dirname(historyPath(root, ""))).find(
      (path) => !existsSync(path) || !this.holds(realPath(path)),
    );
    if (link) throw this.outside(`What ${link} links to`);
  }

  private all(): string[] {
    return [...new Set([...this.clients, this.own])];
  }

  private holds(path: string): boolean {
    return this.all().some((root) => isWithin(path, root));
  }

  private outside(what: string): Failure {
    return configError(
      `${what} is outside the folders that this server may work in.`,
      `Use a repository within ${this.all().join(" or ")}, or have the user add that folder to the workspace.`,
    );
  }
}

/** Whether a git folder that lies elsewhere names this work tree, as a linked work tree's and a submodule's do. */
async function pointsBack(repo: Repository, gitDir: string, dotGit: string): Promise<boolean> {
  if (isNamedBy(join(gitDir, "gitdir"), dotGit)) return true;
  const workTree = (await runGit(repo, ["config", "--local", "--default=", "core.worktree"])).trim();
  return workTree !== "" && realPath(resolve(gitDir, workTree)) === dirname(dotGit);
}

/** Whether `pointer`, a link or one of git's one-line files, leads to `target`. */
function isNamedBy(pointer: string, target: string): boolean {
  if (!existsSync(pointer)) return false;
  if (!statSync(pointer).isFile()) return realPath(pointer) === target;
  const named = readFileSync(pointer, "utf8")
    .replace(/^gitdir: /, "")
    .trimEnd();
  return realPath(resolve(dirname(pointer), named)) === target;
}

function linksIn(path: string): string[] {
  const stats = lstatIfPresent(path);
  if (stats?.isDirectory()) return readdirSync(path).flatMap((name) => linksIn(join(path, name)));
  return stats?.isSymbolicLink() ? [path] : [];
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Follows links as far as the path exists. */
function realPath(path: string): string {
  return (
    ifPossible(() => realpathSync(path)) ??
    (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)))
  );
}
