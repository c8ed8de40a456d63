import type { Facts } from "../../domain/report/facts-schema.ts";
import type { PassRecord } from "../../domain/report/pass-record.ts";
import type { Period } from "../../domain/report/period.ts";
import { type EffectSlot, effectSlot, slot } from "../../session/slot.ts";

/** The local report, and what the agent needs to write a better one. */
export interface ReportDraft {
  facts: Facts;
  markdown: string;
  language: string;
  /** Empty unless the agent is to be asked. */
  material: string;
  warnings: string[];
}

export const REPORT_PERIOD = slot<Period>("period");
export const REPORT_DRAFT = slot<ReportDraft>("draft");
export const FIRST_PASS = slot<{ at: string; branch: string | null }>("first-pass");
/** What the pass history holds for this session. */
export const PASS_RECORD = slot<PassRecord>("pass-record");
export const passWriteEffect = (news: string): EffectSlot<true> => effectSlot(`pass-record:${news}`);
