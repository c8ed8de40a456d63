import type { ShownFeedback, ShownThread } from "../../domain/pull-request/feedback.ts";
import { type EffectSlot, effectSlot, slot } from "../../session/slot.ts";
import type { EditableFields } from "./pull-request.ts";

export interface OfferedThread extends ShownThread {
  forgeId: string;
  /** The comments that the agent was shown, to tell later ones from. */
  commentIds: string[];
}

/** What `pull-request address` found at its first call. Every text in it is masked. */
export interface OfferedFeedback extends ShownFeedback {
  threads: OfferedThread[];
  seen: EditableFields;
  /** git's raw diff of what was uncommitted, which is not this run's to commit. */
  uncommittedRaw: string;
  /** The forge's ids of the summaries that request changes. */
  changeRequestIds: string[];
}

export const OFFERED_FEEDBACK = slot<OfferedFeedback>("address:feedback");
/** Where the branch was when there turned out to be something to ship. */
export const SHIPPING_FROM = slot<string>("address:shipping-from");
/** The commit that the replies speak of, once it is pushed. */
export const ANSWERED_HEAD = slot<string>("address:head");
export const replyEffect = ({ id }: OfferedThread): EffectSlot<"posted" | "gone"> => effectSlot(`address:${id}:reply`);
export const resolveEffect = ({ id }: OfferedThread): EffectSlot<"resolved" | "gone" | "unsupported"> =>
  effectSlot(`address:${id}:resolve`);
export const DESCRIPTION_EFFECT = effectSlot<boolean>("address:description");
