import type { Finding } from "../../domain/review/answer.ts";
import type { ReviewRules } from "../../domain/review/prompt.ts";
import type { Slot } from "../../session/slot.ts";
import { slot } from "../../session/slot.ts";
import type { KeyedScope, RepositoryScope } from "./scopes.ts";

/** What a decided review covered. */
export interface Coverage {
  snapshotNumber: number;
  unreadPaths: string[];
  findings: Finding[];
}

export const reviewRulesSlot = ({ root }: RepositoryScope): Slot<ReviewRules> => slot(`review-rules:${root}`);
/** The paths in each part of a review. */
export const partsSlot = ({ key }: KeyedScope): Slot<string[][]> => slot(`${key}:parts`);
export const coverageSlot = ({ key }: KeyedScope): Slot<Coverage> => slot(`${key}:covered`);
/** The blocked review that this one follows, and whether it can show just the fix. */
export const earlierReviewSlot = ({ key }: KeyedScope): Slot<Coverage | null> => slot(`${key}:earlier`);
export const isFixSlot = ({ key }: KeyedScope): Slot<boolean> => slot(`${key}:is-fix`);
