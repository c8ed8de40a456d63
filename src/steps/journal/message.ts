import type { CommitlintReading } from "../../config/commitlint/read.ts";
import type { CommitterSettings } from "../../config/committer-file.ts";
import type { Habit } from "../../domain/message/subject.ts";
import type { Slot } from "../../session/slot.ts";
import { slot } from "../../session/slot.ts";
import type { KeyedScope, RepositoryScope } from "./scopes.ts";

export const committerSlot = ({ root }: RepositoryScope): Slot<CommitterSettings> => slot(`committer:${root}`);
export const messageSkillSlot = ({ root }: RepositoryScope): Slot<{ customSkill?: string }> =>
  slot(`message-skill:${root}`);
export const commitlintSlot = ({ root }: RepositoryScope): Slot<CommitlintReading> => slot(`commitlint:${root}`);
export const habitSlot = ({ root }: RepositoryScope): Slot<Habit> => slot(`habit:${root}`);
export const signOffSlot = ({ root }: RepositoryScope): Slot<string> => slot(`sign-off:${root}`);
/** The warning that a message's body was cut, kept so that the last result still has it. */
export const cutNoteSlot = ({ key }: KeyedScope): Slot<string | null> => slot(`${key}:cut`);
/** The agent's latest message, which is the draft for the next one. */
export const lastMessageSlot = ({ root }: RepositoryScope): Slot<string> => slot(`last-message:${root}`);
/** The message made from the diff alone, or null if none could be. */
export const describedSlot = ({ key }: KeyedScope): Slot<string | null> => slot(`${key}:described`);
