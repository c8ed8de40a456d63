import { createHash } from "node:crypto";
import { extract } from "tar";
import { runtimeError } from "../../domain/failure.ts";
import { type EmbeddedArchive, readEmbedded } from "../../system/standalone.ts";

export async function extractArchive(archive: EmbeddedArchive, folder: string): Promise<void> {
  const packed = readEmbedded(archive);
  if (createHash("sha256").update(packed).digest("hex") !== archive.sha256) {
    throw runtimeError(
      "The git inside this executable does not match its checksum.",
      "Download the executable again and compare it with SHA256SUMS, or install git.",
    );
  }
  await extract({ input: packed, cwd: folder, strict: true, preserveOwner: false, noMtime: true });
}
