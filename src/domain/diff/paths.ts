import { pathBytes } from "../sync/path-bytes.ts";

/** Decodes a path as git prints it: bare, or in quotes with C escapes for unusual bytes. */
export function unquotePath(gitPath: string): string {
  if (!gitPath.startsWith('"')) return gitPath;
  return Buffer.from(pathBytes(Buffer.from(gitPath).toString("latin1")), "latin1").toString();
}

/** A path on one line, so that a name cannot pose as anything else. */
export function showPath(path: string): string {
  return /[^ -~\xa0-\uffff]|^\s|\s$/.test(path) ? JSON.stringify(path) : path;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? path.slice(dot + 1).toLowerCase() : "";
}

/** The folders above a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) folders.push(path.slice(0, end));
  return folders;
}

/** A path from each folder. With paths in git's order few folders come twice, and the others cost next to nothing. */
export function fileInEachFolder(paths: string[]): string[] {
  let folder: string | undefined;
  return paths.filter((path) => {
    const nameStart = path.lastIndexOf("/") + 1;
    if (nameStart === folder?.length && path.startsWith(folder)) return false;
    folder = path.slice(0, nameStart);
    return true;
  });
}
