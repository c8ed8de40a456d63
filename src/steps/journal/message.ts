import type { CommitterSettings } from "../../config/committer-file.ts";
import type { Slot } from "../../session/slot.ts";
import { slot } from "../../session/slot.ts";
import type { KeyedScope, RepositoryScope } from "./scopes.ts";

export const committerSlot = ({ root }: RepositoryScope): Slot<CommitterSettings> => slot(`committer:${root}`);
export const messageSkillSlot = ({ root }: RepositoryScope): Slot<{ customSkill?: string }> =>
  slot(`message-skill:${root}`);
/** The agent's latest message, which is the draft for the next one. */
export const lastMessageSlot = ({ root }: RepositoryScope): Slot<string> => slot(`last-message:${root}`);
/** The message made from the diff alone, or null if none could be. */
export const describedSlot = ({ key }: KeyedScope): Slot<string | null> => slot(`${key}:described`);
