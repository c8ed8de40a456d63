import { type LfsChange, lfsChangeOf } from "../../domain/diff/lfs-pointer.ts";
import type { FileDiff } from "../../domain/diff/parse.ts";
import { maskDiff } from "../../domain/secrets/diff.ts";
import type { Secret } from "../../domain/secrets/gate.ts";
import type { AnyIndex } from "../../git/repository.ts";
import type { OpaqueText } from "./opaque-files.ts";

/** Scans a diff as it streams by, and afterwards the content that it only points to. */
export class DiffScan {
  private readonly repo: AnyIndex;
  private readonly known: string[];
  private readonly secrets: Secret[] = [];
  private readonly opaque: FileDiff[] = [];
  private readonly inLfs: LfsChange[] = [];

  constructor(repo: AnyIndex, known: string[]) {
    this.repo = repo;
    this.known = known;
  }

  /** Masks the files in place. */
  async add(files: FileDiff[]): Promise<void> {
    for (const secret of await maskDiff(files, this.known)) this.secrets.push(secret);
    for (const file of files) {
      // A clone lets go of the large text that the file's strings are slices of.
      if (file.isOpaque) this.opaque.push(structuredClone(file));
      const change = lfsChangeOf(file);
      if (change) this.inLfs.push(structuredClone(change));
    }
  }

  /** Every added secret, and the files that git called binary although they are text. */
  async finish(): Promise<{ secrets: Secret[]; opaqueTexts: OpaqueText[] }> {
    const { repo, known, opaque, inLfs } = this;
    const opaqueTexts =
      opaque.length > 0 ? await (await import("./opaque-files.ts")).findOpaqueTexts(repo, opaque, known) : [];
    const behindPointers =
      inLfs.length > 0 ? await (await import("./lfs-files.ts")).scanLfsChanges(repo, inLfs, known) : [];
    return {
      secrets: [...this.secrets, ...opaqueTexts.flatMap(({ secrets }) => secrets), ...behindPointers],
      opaqueTexts,
    };
  }
}
