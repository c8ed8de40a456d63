import { readFileSync } from "node:fs";
import { join } from "node:path";
import { extensionOf, fileName, unquotePath } from "../domain/diff/paths.ts";
import { LIMITS, megabytes } from "../domain/limits.ts";
import { lstatIfPresent } from "../system/files.ts";
import type { PrivateIndex } from "./repository.ts";
import { runGit } from "./run.ts";

export interface LeftOut {
  path: string;
  reason: string;
}

const CREDENTIAL_FILE =
  /^(?:\.env(?:\..+)?|.+\.env|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|.+\.(?:key|p8|p12|pfx|jks|keystore|ppk)|.*(?:key|private).*\.pem|[._]netrc|\.pgpass|\.pypirc|\.git-credentials|credentials(?:\.json)?)$/i;
const KEY_START = /^-----BEGIN [A-Z ]*PRIVATE KEY/;
const LARGEST_KEY_BYTES = 32 * 1024;
const TEMPLATE_FILE = /(?:^|\.)(?:example|sample|template|dist|defaults)(?:\.|$)/i;

/** Stages every change into `index`, apart from untracked files that are skipped or unsafe. Returns the unsafe ones. */
export async function stageEverything(index: PrivateIndex, isSkipped?: (path: string) => boolean): Promise<LeftOut[]> {
  const [listing] = await Promise.all([
    runGit(index, ["ls-files", "--others", "--exclude-standard"]),
    runGit(index, ["add", "--update"]),
  ]);
  const leftOut: LeftOut[] = [];
  const wanted = listing.split("\n").filter((gitPath) => {
    const path = unquotePath(gitPath);
    if (path === "" || isSkipped?.(path)) return false;
    const reason = unsafeReason(index.root, path);
    if (reason) leftOut.push({ path, reason });
    return !reason;
  });
  if (wanted.length > 0) {
    await runGit(index, ["update-index", "--add", "--remove", "--replace", "--stdin"], {
      input: `${wanted.join("\n")}\n`,
    });
  }
  return leftOut;
}

function unsafeReason(root: string, path: string): string | undefined {
  if (path.endsWith("/")) return "a nested repository";
  if (CREDENTIAL_FILE.test(fileName(path)) && !TEMPLATE_FILE.test(fileName(path))) return "a credential file";
  const stats = lstatIfPresent(join(root, path));
  if (!stats?.isFile()) return undefined;
  if (stats.size > LIMITS.autoStagedFileBytes) return `over ${megabytes(LIMITS.autoStagedFileBytes)}`;
  const mayBeKey = stats.size < LARGEST_KEY_BYTES && ["", "pem"].includes(extensionOf(path));
  return mayBeKey && KEY_START.test(readFileSync(join(root, path), "latin1")) ? "a private key" : undefined;
}
