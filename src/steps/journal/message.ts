import type { CommitlintReading } from "../../config/commitlint/read.ts";
import type { CommitterSettings } from "../../config/committer-keys.ts";
import type { Habit } from "../../domain/message/subject.ts";
import { keyedSlot, repositorySlot } from "./scopes.ts";

export const committerSlot = repositorySlot<CommitterSettings>("committer");
export const messageSkillSlot = repositorySlot<{ customSkill?: string }>("message-skill");
export const commitlintSlot = repositorySlot<CommitlintReading>("commitlint");
export const habitSlot = repositorySlot<Habit>("habit");
export const signOffSlot = repositorySlot<string>("sign-off");
/** The warning that a message's body was cut, kept so that the last result still has it. */
export const cutNoteSlot = keyedSlot<string | null>(":cut");
/** The agent's latest message, which is the draft for the next one. */
export const lastMessageSlot = repositorySlot<string>("last-message");
/** The message made from the diff alone, or null if none could be. */
export const describedSlot = keyedSlot<string | null>(":described");
