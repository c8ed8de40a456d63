import * as z from "zod/mini";
import type { FileDiff, Hunk } from "../diff/parse.ts";
import { foldersAbove, showPath } from "../diff/paths.ts";
import { WrongAnswer } from "../prompt.ts";
import { listSome } from "../text.ts";
import { type Change, idsByPath, type Selection } from "./changes.ts";
import { type ChangedLines, changedLinesOf, joinEdits } from "./lines.ts";

export const FILLED_LIST = "must be a list that is not empty";
const NAME = 'must be an id, a path, or {"change": id, "lines": [quoted lines or positions]}';
const lines = z.array(z.union([z.string(), z.number()])).check(z.minLength(1, FILLED_LIST));
const name = z.union([z.string(), z.object({ change: z.string(), lines })], NAME);

/** The parts of a plan's shape that every kind of plan has. */
export const planShape = {
  message: z.string("must be a string").check(z.refine((text) => text !== "...", "is still the placeholder")),
  changes: z.array(name, FILLED_LIST).check(z.minLength(1, FILLED_LIST)),
  skip: z.nullish(z.array(name, "must be a list")),
};

type ChangeName = z.infer<typeof name>;

interface Assignment {
  /** One for each list of names. */
  selections: Selection[];
  unnamed: Selection;
  /** What is wrong with the names. If anything is, the selections are incomplete. */
  problems: string[];
}

interface Naming<C extends Change> {
  /** The diff that lists a change. Called only for a change that is divided. */
  diffOf(change: C): Promise<FileDiff[]>;
  /** Ids that stand for several changes, and which of them stands for a given change. */
  groups?: { ids: string[]; of(change: C): string | null };
}

/** A change that is being divided, with the list that names each of its lines. */
interface Divided extends ChangedLines {
  listOf: Map<number, number>;
}

/** Shares out changes among lists of names. The most exact name wins: lines, an id, a file, a folder, a group. */
export async function assignChanges<C extends Change>(
  lists: ChangeName[][],
  changes: C[],
  { diffOf, groups }: Naming<C>,
): Promise<Assignment> {
  const listByName = new Map<string, number>();
  const repeated: string[] = [];
  for (const [list, names] of lists.entries()) {
    for (const name of names) {
      if (typeof name !== "string") continue;
      if ((listByName.get(name) ?? list) !== list) repeated.push(showPath(name));
      listByName.set(name, list);
    }
  }
  const { divided, problems } = await divide(lists, changes, diffOf);

  const ids = new Set([...changes.map(({ id }) => id), ...(groups?.ids ?? [])]);
  const known = new Set(ids);
  const selections = [...lists, []].map((): Selection => ({ ids: [] }));
  for (const change of changes) {
    const { id, paths } = change;
    const folders = paths.flatMap(foldersAbove).map((folder) => `${folder}/`);
    const places = [...paths, ...paths.map(showPath), ...folders].filter((name) => !ids.has(name));
    for (const name of places) known.add(name);
    const name = [id, ...places, groups?.of(change) ?? id].find((name) => listByName.has(name));
    place(selections, id, listByName.get(name ?? id) ?? lists.length, divided.get(id));
  }
  const invented = [...listByName.keys()].filter((name) => !known.has(name)).map(showPath);
  return {
    selections: selections.slice(0, -1),
    unnamed: selections.at(-1) as Selection,
    problems: [...problem("No such change", invented), ...problem("In more than one commit", repeated), ...problems],
  };
}

async function divide<C extends Change>(
  lists: ChangeName[][],
  changes: C[],
  diffOf: Naming<C>["diffOf"],
): Promise<{ divided: Map<string, Divided>; problems: string[] }> {
  const divided = new Map<string, Divided>();
  const problems: string[] = [];
  const parts = lists.flatMap((names, list) =>
    names.flatMap((name) => (typeof name === "string" ? [] : { ...name, list })),
  );
  if (parts.length === 0) return { divided, problems };

  const byName = new Map(changes.map((change) => [change.id, change]));
  for (const [path, ids] of idsByPath(changes))
    if (ids.length === 1 && !byName.has(path)) byName.set(path, byName.get(ids[0] as string) as C);
  for (const { change: name, lines, list } of parts) {
    const change = byName.get(name);
    const found = change && (divided.get(change.id) ?? changedLinesOf(change, await diffOf(change)));
    if (!change || !found) {
      problems.push(`${showPath(name)} ${change ? "can only be taken whole" : "is not the id of one change"}.`);
      continue;
    }
    const { listOf } = divided.get(change.id) ?? { listOf: new Map<number, number>() };
    divided.set(change.id, { ...found, listOf });
    for (const index of lines.map(found.find)) {
      if (typeof index === "string") problems.push(`${change.id} ${index}.`);
      else if ((listOf.get(index) ?? list) === list) listOf.set(index, list);
      else problems.push(`Line ${index + 1} of ${change.id} is in more than one commit.`);
    }
  }
  return { divided, problems: problems.slice(0, 10) };
}

/** Gives a change to the list `rest`, apart from the lines that other lists name. */
function place(selections: Selection[], id: string, rest: number, divided: Divided | undefined): void {
  const editsByList = new Map<number, Hunk[]>(!divided || divided.hasHeader ? [[rest, []]] : []);
  for (const [index, edit] of divided?.edits.entries() ?? []) {
    const list = divided?.listOf.get(index) ?? rest;
    if (!editsByList.get(list)?.push(edit)) editsByList.set(list, [edit]);
  }
  const lastList = Math.max(...editsByList.keys());
  for (const [list, edits] of editsByList) {
    const selection = selections[list] as Selection;
    if (editsByList.size === 1) selection.ids.push(id);
    else {
      selection.parts ??= [];
      const hasHeader = list === rest && divided?.hasHeader;
      selection.parts.push({ id, hunks: joinEdits(edits), hasHeader, isLast: list === lastList });
    }
  }
}

function nameChange({ id, paths }: Change): string {
  return `${id} (${showPath(paths[0] as string)})`;
}

/** One sentence that lists `names`, or none if there are none. */
export function problem(title: string, names: string[]): string[] {
  return names.length > 0 ? [`${title}: ${listSome([...new Set(names)], 30)}.`] : [];
}

/** Throws WrongAnswer with everything that is wrong. `emptyCommits` counts from 1. */
export function assertAllPlaced(problems: string[], missed: Change[], emptyCommits: number[]): void {
  const all = [
    ...problems,
    ...problem("In no commit", missed.map(nameChange)),
    ...problem("Commits left with no change", problems.length > 0 ? [] : emptyCommits.map(String)),
  ];
  if (all.length > 0) throw new WrongAnswer(all.join(" "));
}
