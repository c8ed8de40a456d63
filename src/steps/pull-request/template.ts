import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../domain/limits.ts";
import type { Provider } from "../../forge/types.ts";
import { readUserText } from "../../system/files.ts";

export interface Template {
  text: string;
  /** Gitea's YAML form, whose fields become the description's headings. */
  isForm: boolean;
}

const GITHUB_FOLDERS = [".github", "", "docs"];
/** In each forge's own order, then GitHub's, which a project that has moved or is mirrored still has. */
const FOLDERS: Record<Provider, string[]> = {
  github: GITHUB_FOLDERS,
  gitlab: GITHUB_FOLDERS,
  gitea: ["", ".forgejo", ".gitea", ".github", "docs"],
};
const TEXT_NAME = /^pull[_-]request[_-]template(?:\.(?:md|markdown|txt))?$/i;
const FORM_NAME = /^pull_request_template\.ya?ml$/i;
const FRONT_MATTER = /^---\r?\n(?:[\w-]+:.*\r?\n)(?:.*\r?\n)*?---\r?\n/;

export function readTemplate(root: string, provider: Provider): Template | undefined {
  const named = (folder: string): string | undefined =>
    findFile(root, [folder], TEXT_NAME) ?? (provider === "gitea" ? findFile(root, [folder], FORM_NAME) : undefined);
  const path = [
    provider === "gitlab" && defaultIn(root, [".gitlab", "merge_request_templates"]),
    ...FOLDERS[provider].map(named),
    ...FOLDERS[provider].map((folder) => defaultIn(root, [folder, "pull_request_template"])),
  ].find(Boolean);
  if (!path) return undefined;
  const text = readUserText(path, "the pull request template", LIMITS.settingsFileBytes);
  const isForm = /\.ya?ml$/i.test(path);
  return { text: (isForm ? text : text.replace(FRONT_MATTER, "")).trim(), isForm };
}

/** In a folder of templates, the one that is named as the default, or else the only one. */
function defaultIn(root: string, folders: string[]): string | undefined {
  const [only, another] = listFiles(root, folders).filter(({ name }) => /\.(?:md|markdown|txt)$/i.test(name));
  const named = findFile(root, folders, /^default\.md$/i) ?? findFile(root, folders, TEXT_NAME);
  return named ?? (another ? undefined : only?.path);
}

function findFile(root: string, folders: string[], pattern: RegExp): string | undefined {
  return listFiles(root, folders).find(({ name }) => pattern.test(name))?.path;
}

/** In any letter case, as the forges do. A symbolic link could name any of the user's files, so none is followed. */
function listFiles(folder: string, [next, ...rest]: string[]): { name: string; path: string }[] {
  if (next === "") return listFiles(folder, rest);
  const entries = readdirSync(folder, { withFileTypes: true });
  const pathOf = ({ name }: Dirent): string => join(folder, name);
  if (next === undefined)
    return entries.filter((entry) => entry.isFile()).map((entry) => ({ name: entry.name, path: pathOf(entry) }));
  const inner = entries.find((entry) => entry.isDirectory() && entry.name.toLowerCase() === next);
  return inner ? listFiles(pathOf(inner), rest) : [];
}
