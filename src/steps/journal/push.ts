import type { Destination } from "../../git/push.ts";
import type { EffectSlot, Slot } from "../../session/slot.ts";
import { effectSlot, slot } from "../../session/slot.ts";
import type { RepositoryScope } from "./scopes.ts";

export const OUTGOING_CHECKED = slot<true>("outgoing-checked");
export const outgoingScanSlot = ({ root }: RepositoryScope, remote: string, tip: string): Slot<true> =>
  slot(`outgoing:${root}:${remote}:${tip}`);
export const pushEffect = ({ root }: RepositoryScope, sha: string): EffectSlot<Destination> =>
  effectSlot(`push:${root}:${sha}`);
