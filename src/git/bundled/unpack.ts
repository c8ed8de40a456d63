import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { resolveGitBinary } from "dugite/build/lib/git-environment.js";
import { waitForLock } from "../../system/lock.ts";
import type { EmbeddedArchive } from "../../system/standalone.ts";
import { extractArchive } from "./archive.ts";
import { isIntact, writeInventory } from "./inventory.ts";

const LOCK_PATIENCE_MS = 60_000;
const DRAFT = "draft-";
const SYSTEM_CERTIFICATES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];

/** One process unpacks while others wait. `folder` appears by a rename, whole and known to run, or not at all. */
export async function unpackOnce(archive: EmbeddedArchive, folder: string): Promise<void> {
  const parent = dirname(folder);
  mkdirSync(parent, { recursive: true });
  // The home folder may itself be a work tree.
  writeFileSync(join(parent, ".gitignore"), "*\n");
  const release = await waitForLock(join(parent, "lock"), LOCK_PATIENCE_MS);
  if (!release) throw new Error(`another process is still unpacking into ${parent}`);
  try {
    if (isIntact(folder)) return;
    const draft = mkdtempSync(join(parent, DRAFT));
    await extractArchive(archive, draft);
    if (process.platform === "linux") nameCertificates(draft, folder);
    // A folder may take files and yet forbid running them.
    execFileSync(resolveGitBinary(draft), ["--version"], { stdio: "pipe", windowsHide: true });
    writeInventory(draft, folder);
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } finally {
    removeDrafts(parent);
    release();
  }
}

// First in the system config, not in the environment, so that the user's own http.sslCAInfo still wins.
function nameCertificates(draft: string, folder: string): void {
  const certificates = SYSTEM_CERTIFICATES.find((path) => existsSync(path)) ?? join(folder, "ssl", "cacert.pem");
  const config = join(draft, "etc", "gitconfig");
  const shipped = existsSync(config) ? readFileSync(config, "utf8") : "";
  mkdirSync(dirname(config), { recursive: true });
  writeFileSync(config, `[http]\n\tsslCAInfo = ${JSON.stringify(certificates)}\n${shipped}`);
}

function removeDrafts(parent: string): void {
  for (const name of readdirSync(parent)) {
    if (name.startsWith(DRAFT)) rmSync(join(parent, name), { recursive: true, force: true });
  }
}
