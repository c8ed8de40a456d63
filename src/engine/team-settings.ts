import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Layer } from "../config/resolve.ts";
import { environmentName, TEAM_FILE } from "../config/settings.ts";
import { instructionsIn } from "../config/skill-file.ts";
import { namedFiles, teamLayer } from "../config/team-file.ts";
import { configError, Failure, ifPossible } from "../domain/failure.ts";
import { LIMITS } from "../domain/limits.ts";
import { shorten } from "../domain/text.ts";
import type { Repository } from "../git/repository.ts";
import { findTrustedCommits, readCommittedFile, type TrustedCommit } from "../git/trusted-commit.ts";
import { decodeUserText, readUserText } from "../system/files.ts";

interface TeamSettings {
  layer?: Layer;
  /** The text of each file that the layer names, by the key that names it. */
  files?: Record<string, string>;
  warnings: string[];
}

const SKIP_KEY = "team.skipIfBroken";

/** What `.scha.json` sets. It is read from a commit that the change under way cannot have altered. */
export async function readTeamSettings(repo: Repository, skipsIfBroken: boolean): Promise<TeamSettings> {
  const { commits, unknownRemote } = await findTrustedCommits(repo);
  for (const commit of commits) {
    try {
      const text = await readText(repo, commit, TEAM_FILE);
      if (text !== undefined) return await settingsAt(repo, commit, text);
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "CONFIG_ERROR") throw error;
      if (skipsIfBroken) return { warnings: [`The team's settings are not in use. ${error.message}`] };
      const wayOut = `add --set ${SKIP_KEY}=true, or export ${environmentName(SKIP_KEY)}=true for a git hook`;
      throw configError(
        error.message,
        `${error.hint} The fix counts once ${commit.name} holds it. To commit and push it without the team's settings, ${wayOut}.`,
      );
    }
  }
  if (!existsSync(join(repo.root, TEAM_FILE))) return { warnings: [] };
  const reason = unknownRemote
    ? `the default branch of ${unknownRemote} is not known here. Once that branch holds it, run: git fetch ${unknownRemote} && git remote set-head ${unknownRemote} --auto`
    : `it counts only once ${commits[0]?.name ?? "HEAD"} holds it.`;
  return { warnings: [`${join(repo.root, TEAM_FILE)} is not in use: ${reason}`] };
}

async function settingsAt(repo: Repository, commit: TrustedCommit, text: string): Promise<TeamSettings> {
  const name = `${commit.name}:${TEAM_FILE}`;
  const layer = teamLayer(text, name);
  const files: Record<string, string> = {};
  const texts = new Map([[TEAM_FILE, text]]);
  for (const [key, path] of namedFiles(layer, name)) {
    const content = await readText(repo, commit, path);
    if (content === undefined)
      throw configError(
        `${key} in ${name} names ${shorten(path, 200)}, which ${commit.name} does not hold.`,
        "Add that file, or correct the path.",
      );
    instructionsIn(content, key, `${commit.name}:${path}`);
    files[key] = content;
    texts.set(path, content);
  }
  const warnings = [...texts]
    .filter(([path, trusted]) => localText(join(repo.root, path)) !== trusted.trim())
    .map(([path]) => `${join(repo.root, path)} differs from the copy in ${commit.name}, which is the one in use.`);
  return { layer, files, warnings };
}

async function readText(repo: Repository, { name, sha }: TrustedCommit, path: string): Promise<string | undefined> {
  const found = await readCommittedFile(repo, sha, path, LIMITS.settingsFileBytes);
  if (found === "missing") return undefined;
  if (found === "not a file")
    throw configError(`${name}:${path} is not a file inside the repository.`, "Replace it with a plain file.");
  return decodeUserText(found, `${name}:${path}`, LIMITS.settingsFileBytes);
}

function localText(path: string): string | undefined {
  return ifPossible(() =>
    statSync(path).isFile() ? readUserText(path, "the file", LIMITS.settingsFileBytes).trim() : undefined,
  );
}
