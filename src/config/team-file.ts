import { posix } from "node:path";
import { configError } from "../domain/failure.ts";
import { flattenSettings, parseJsonObject, rootOf } from "./file.ts";
import { type Layer, variableIn } from "./resolve.ts";
import { checkSetting } from "./schema.ts";
import { ROOT_KEY, SETTING_BY_KEY, type Setting } from "./settings.ts";
import { showKey } from "./unknown-key.ts";

const SKILL = ["skill.id", "skill.path", "skill.promptTuning"];
const VALIDATION = [
  "protocol",
  "pattern",
  "extractTicketIdFromBranch",
  "requireTicketIdInMessage",
  "customTypes",
  "allowedScopes",
];

/** `.scha.json` is other people's text, so none of these can run a program, name a host or turn on an effect. */
const ALLOWED_KEYS = Object.entries({
  commitMessage: ["language", "structure", "scope", "matchRepoStyle", "signOff", ...SKILL],
  "commitMessage.validation": VALIDATION,
  review: ["threshold", "language", "exclude", ...SKILL],
  secrets: ["allow"],
  pullRequestCreation: ["titlePrompt", "descriptionPrompt", "targetBranch", "labels", "reviewers"],
}).flatMap(([block, names]) => names.map((name) => `${block}.${name}`));

const MOVE_IT = "Move it to your own config file.";
/** What git refuses in a branch's name, or would take for an option. */
const NO_BRANCH_NAME = /^-|[\p{Cc} ~^:?*[\\]|\.\.|@\{/u;

/** Checks every value, even one that another source overrides. `name` says which copy of the file this is. */
export function teamLayer(text: string, name: string): Layer {
  const file = parseJsonObject(text, name);
  const given = flattenSettings(rootOf(file, name), "", name);
  const stray = Object.keys(file).find((key) => key !== ROOT_KEY && key !== "$schema");
  const refused = stray ?? Object.keys(given).find((key) => !ALLOWED_KEYS.includes(key));
  if (refused !== undefined)
    throw configError(`${name} may not set ${showKey(refused)}.`, stray ? "Remove it." : MOVE_IT);

  const values = Object.entries(given).map(([key, value]) => {
    const literal = (item: unknown): unknown => {
      if (variableIn(item)) throw configError(`${key} in ${name} may not be an env: value.`, MOVE_IT);
      return item;
    };
    const checked = checkSetting(key, SETTING_BY_KEY.get(key) as Setting, literal(value), name, literal);
    if (key.endsWith(".targetBranch") && NO_BRANCH_NAME.test(checked as string))
      throw configError(`${key} in ${name} is not a branch's name.`, "Correct it.");
    return [key, checked];
  });
  return { source: `team ${name}`, values: Object.fromEntries(values) };
}

/** The files that the layer names, as `[key, path from the repository's root]`. */
export function namedFiles({ values }: Layer, name: string): [string, string][] {
  const naming = Object.entries(values).filter(([key, value]) => key.endsWith(".skill.path") && value !== "");
  return naming.map(([key, value]) => {
    const path = posix.normalize(String(value).replaceAll("\\", "/"));
    if (/^(?:\/|~\/|[a-z]:|\.\.?(?:\/|$))|\p{Cc}/iu.test(path))
      throw configError(`${key} in ${name} must name a file inside the repository.`, "Give its path from the root.");
    return [key, path];
  });
}
