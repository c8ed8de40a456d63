import { createHash } from "node:crypto";
import { UnpackSync } from "tar/unpack";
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
  // tar's own gunzip relies on Node's internals, which Deno lacks.
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const plain = Buffer.from(await new Response(stream).arrayBuffer());
  const failures: unknown[] = [];
  const unpack = new UnpackSync({ cwd: folder, strict: true, preserveOwner: false, noMtime: true });
  unpack.on("error", (error) => failures.push(error)).end(plain);
  if (failures.length > 0) throw failures[0];
}
