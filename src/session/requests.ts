import { existsSync } from "node:fs";
import { configError, messageOf } from "../domain/failure.ts";
import { parseJson } from "../domain/json.ts";
import { LIMITS } from "../domain/limits.ts";
import { DATA_NOTICE, fenceLines, type Material, type Prompt } from "../domain/prompt.ts";
import { isRecord } from "../domain/text.ts";
import { readUserText } from "../system/files.ts";
import { responsePath } from "./folder.ts";

/** One request that was written. The text lives only in the request file; this says how to take it apart again. */
export interface IssuedTurn {
  turnId: string;
  purpose: string;
  kind: "complete" | "review";
  attempt: number;
  /** Why the attempt before this one was refused. */
  reason?: string;
  taskLength: number;
  answerShape: string;
  materials: (Omit<Material, "text"> & { start: number; length: number })[];
}

export interface TurnRequest {
  turnId: string;
  kind: IssuedTurn["kind"];
  purpose: string;
  attempt: number;
  messages: { role: "system" | "user"; content: string }[];
  responseSchema: string;
}

type TurnHeading = Pick<IssuedTurn, "turnId" | "purpose" | "kind" | "attempt" | "reason">;

export function correctionNote(reason: string | undefined): string {
  return reason ? `Your last answer was refused. ${reason}\nAnswer again with that corrected.` : "";
}

export function toRequest(heading: TurnHeading, prompt: Prompt): { request: TurnRequest; issued: IssuedTurn } {
  let shown = "";
  const materials = prompt.materials.map(({ text, ...material }) => {
    const [opening, , closing] = fenceLines(material.title, text);
    const start = shown.length + opening.length + 1;
    shown += `${opening}\n${text}\n${closing}\n`;
    return { ...material, start, length: text.length };
  });
  const responseSchema = prompt.answerShape.startsWith("{") ? prompt.answerShape : `Plain text: ${prompt.answerShape}`;
  const request: TurnRequest = {
    ...heading,
    messages: [
      { role: "system", content: `${prompt.task}\n${DATA_NOTICE}\nReply with only this: ${responseSchema}` },
      { role: "user", content: shown + correctionNote(heading.reason) || "Answer now." },
    ],
    responseSchema,
    ...prompt.fields,
  };
  return {
    request,
    issued: { ...heading, taskLength: prompt.task.length, answerShape: prompt.answerShape, materials },
  };
}

export function promptIn(request: TurnRequest & Pick<TurnHeading, "reason">, issued: IssuedTurn): Prompt {
  const { turnId: _id, purpose: _purpose, kind: _kind, attempt: _attempt, reason: _reason, ...rest } = request;
  const { messages, responseSchema: _schema, ...fields } = rest;
  const [system = "", shown = ""] = messages.map((message) => message.content);
  return {
    task: system.slice(0, issued.taskLength),
    answerShape: issued.answerShape,
    materials: issued.materials.map(({ start, length, ...rest }) => ({
      ...rest,
      text: shown.slice(start, start + length),
    })),
    fields,
  };
}

/** The content of a turn's response file, or undefined while there is none. */
export function readResponse(folder: string, turnId: string): unknown {
  const path = responsePath(folder, turnId);
  if (!existsSync(path)) return undefined;
  const text = readUserText(path, "the response file", LIMITS.answerBytes);
  try {
    const response = parseJson(text);
    if (!isRecord(response) || !(typeof response.content === "string" || isRecord(response.content))) {
      throw new Error("it has no content string or object");
    }
    if (response.turnId !== turnId) throw new Error(`its turnId is not "${turnId}"`);
    return response.content;
  } catch (error) {
    throw configError(
      `Cannot use the response file ${path}: ${messageOf(error)}.`,
      `Write {"turnId": "${turnId}", "content": "…"} there and resume.`,
    );
  }
}
