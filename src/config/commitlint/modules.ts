import { realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { parseJSONC } from "confbox/jsonc";
import { parseYAML } from "confbox/yaml";
import { ifPossible } from "../../domain/failure.ts";
import { parseJson } from "../../domain/json.ts";
import { LIMITS } from "../../domain/limits.ts";
import { readUserText } from "../../system/files.ts";
import { memberOf, UNKNOWN } from "./evaluate.ts";
import { KNOWN_MODULES } from "./presets.ts";
import { readScript } from "./script.ts";

const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".json", "/index.js", "/index.ts"];
const MOST_FILES = 30;

export interface Module {
  value: unknown;
  /** Where its own imports and `extends` start. */
  folder: string;
}

/** Reads config files and what they import, as data. It never leaves the repository, and reads each file once. */
export class ModuleReader {
  private readonly values = new Map<string, unknown>();
  private readonly root: string;
  private readonly stripTypes: ((source: string) => string) | undefined;

  constructor(root: string, stripTypes: ((source: string) => string) | undefined) {
    this.root = root;
    this.stripTypes = stripTypes;
  }

  /** Throws if the file cannot be read or parsed. */
  read(file: string): Module {
    const path = realpathSync(file);
    if (!path.startsWith(realpathSync(this.root) + sep) || !statSync(path).isFile())
      throw new Error("it is not a file inside the repository");
    if (!this.values.has(path) && this.values.size < MOST_FILES) {
      // Set first, so that a circle of imports ends.
      this.values.set(path, UNKNOWN);
      this.values.set(path, this.parse(path, readUserText(path, "the file", LIMITS.settingsFileBytes)));
    }
    return { value: this.values.get(path) ?? UNKNOWN, folder: dirname(path) };
  }

  /** The value is UNKNOWN if the module cannot be found or read. */
  load(specifier: string, folder: string): Module {
    const known = KNOWN_MODULES.get(specifier);
    if (known) return { value: known, folder };
    return ifPossible(() => this.read(this.locate(specifier, folder) as string)) ?? { value: UNKNOWN, folder };
  }

  private locate(specifier: string, folder: string): string | undefined {
    const path = specifier.startsWith(".") ? resolve(folder, specifier) : join(this.root, "node_modules", specifier);
    const manifest = fileAt(join(path, "package.json"));
    const main = manifest && memberOf(this.read(manifest).value, "main");
    return fileAt(typeof main === "string" ? join(path, main) : path);
  }

  private parse(path: string, text: string): unknown {
    const load = (specifier: string): unknown => this.load(specifier, dirname(path)).value;
    if (/\.[cm]?js$/.test(path)) return readScript(text, load);
    if (/\.[cm]?ts$/.test(path)) return readScript(this.stripTypes?.(text) ?? text, load);
    try {
      return parseJson(text, (json) => parseJSONC(json, { allowTrailingComma: true }));
    } catch (error) {
      if (path.endsWith(".json")) throw error;
      return parseYAML(text);
    }
  }
}

function fileAt(path: string): string | undefined {
  return ENDINGS.map((ending) => path + ending).find((candidate) => ifPossible(() => statSync(candidate).isFile()));
}
