import { join } from "node:path";
import { messageOf } from "../../domain/failure.ts";
import { describeRule } from "../../domain/message/commitlint/describe.ts";
import type { Commitlint, LintRule } from "../../domain/message/commitlint/types.ts";
import { firstLine, isRecord, shorten } from "../../domain/text.ts";
import { MORE_KEYS, memberOf, UNKNOWN } from "./evaluate.ts";
import { MANIFESTS } from "./find.ts";
import { type Module, ModuleReader } from "./modules.ts";
import { GITMOJI_PARSER } from "./presets.ts";

export interface CommitlintReading {
  lint?: Commitlint;
  /** Why the config could not be read at all. */
  problem?: string;
}

const MOST_CONFIGS = 30;
const USUAL_PARSER = /^conventional-changelog-(?:angular|conventionalcommits)$/;
/** A rule's words go into the agent's task, so they must be names and not sentences. */
const PLAIN_WORD = /^[^\p{C}`]{0,60}$/u;

/** Reads the first of `files` that holds a config. None of the repository's code runs. */
export async function readCommitlint(root: string, files: string[]): Promise<CommitlintReading> {
  const reader = new ModuleReader(root, files.some((file) => file.endsWith("ts")) ? await typeStripper() : undefined);
  for (const file of files) {
    try {
      const { value, folder } = reader.read(join(root, file));
      const config = MANIFESTS.includes(file) ? memberOf(value, "commitlint") : value;
      if (MANIFESTS.includes(file) && !isRecord(config)) continue;
      return { lint: merge(file, withPresets({ value: config, folder }, reader)) };
    } catch (error) {
      const problem = `${file} could not be read, so its commitlint rules are not checked: ${shorten(firstLine(messageOf(error)), 200)}`;
      return { lint: merge(file, [UNKNOWN]), problem };
    }
  }
  return {};
}

async function typeStripper(): Promise<(source: string) => string> {
  const { transform } = await import("sucrase");
  return (source) => transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;
}

/** The config after all that it extends, so that later ones win. One that cannot be read is UNKNOWN. */
function withPresets(start: Module, reader: ModuleReader): unknown[] {
  let count = 0;
  const expand = ({ value, folder }: Module): unknown[] => {
    if (!isRecord(value) || ++count > MOST_CONFIGS) return [UNKNOWN];
    const names = [value.extends ?? (MORE_KEYS in value ? UNKNOWN : [])].flat();
    const presets = names.flatMap((name) =>
      typeof name === "string" ? expand(reader.load(packageOf(name), folder)) : [UNKNOWN],
    );
    return [...presets, MORE_KEYS in value ? { rules: UNKNOWN, ...value } : value];
  };
  return expand(start);
}

/** commitlint's short names: `gitmoji` and `@acme` stand for `commitlint-config-gitmoji` and `@acme/commitlint-config`. */
function packageOf(name: string): string {
  if (name.startsWith("@")) return name.includes("/") ? name : `${name}/commitlint-config`;
  return /^(?:\.|commitlint-config-)/.test(name) ? name : `commitlint-config-${name}`;
}

function merge(file: string, configs: unknown[]): Commitlint {
  const rules = new Map<string, LintRule | undefined>();
  const lint = { file, header: "conventional" as Commitlint["header"], isPartial: false, hasOwnIgnores: false };
  for (const config of configs) {
    const { rules: own = {}, parserPreset, ignores } = isRecord(config) ? config : { rules: UNKNOWN, ignores: UNKNOWN };
    if (!isRecord(config) && lint.header === "conventional") lint.header = "unsure";
    if (parserPreset !== undefined) lint.header = headerOf(parserPreset);
    if (ignores !== undefined) lint.hasOwnIgnores = !Array.isArray(ignores) || ignores.length > 0;
    if (!isRecord(own) || MORE_KEYS in own) {
      // What could not be read may have relaxed any rule so far.
      for (const rule of rules.values()) if (rule) rule.isEnforced = false;
      lint.isPartial = true;
    }
    for (const [name, entry] of isRecord(own) ? Object.entries(own) : []) {
      const rule = isOff(entry) ? undefined : toRule(name, entry);
      rules.set(name, rule);
      lint.isPartial ||= !rule && !isOff(entry) && name !== "header-trim";
    }
  }
  const isPartial = lint.isPartial || lint.header === "custom";
  const read = [...rules.values()].filter((rule) => rule !== undefined);
  return { ...lint, isPartial, rules: read, ownsTypes: isPartial || rules.has("type-enum") };
}

function headerOf(parserPreset: unknown): Commitlint["header"] {
  if (parserPreset === GITMOJI_PARSER) return "gitmoji";
  if (typeof parserPreset === "string") return USUAL_PARSER.test(parserPreset) ? "conventional" : "custom";
  const options = memberOf(parserPreset, "parserOpts");
  const keepsHeader =
    isRecord(options) && !Object.keys(options).some((key) => key === MORE_KEYS || key.startsWith("header"));
  return keepsHeader ? "conventional" : "custom";
}

/** Level 0, no limit, or an empty list of names, which allows any. */
function isOff(entry: unknown): boolean {
  const [level, , value] = Array.isArray(entry) ? entry : [];
  return level === 0 || value === Number.POSITIVE_INFINITY || (Array.isArray(value) && value.length === 0);
}

/** Undefined if any part of the rule is computed, or the rule is not one that we know. */
function toRule(name: string, entry: unknown): LintRule | undefined {
  const [level, when = "always", given] = Array.isArray(entry) ? entry : [];
  const words = [given].flat();
  const areWords = words.every((word) => typeof word === "string" && PLAIN_WORD.test(word));
  if (![1, 2].includes(level) || !["always", "never"].includes(when)) return undefined;
  if (given !== undefined && typeof given !== "number" && !areWords) return undefined;
  const rule = { name, isEnforced: level === 2, isNegated: when === "never", value: areWords ? words : given };
  return describeRule(rule) === undefined ? undefined : rule;
}
