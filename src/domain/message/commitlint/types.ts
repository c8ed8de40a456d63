export interface LintRule {
  name: string;
  /** False for a warning, and for a rule that an unread part of the config may override. Those never refuse. */
  isEnforced: boolean;
  /** commitlint's "never". */
  isNegated: boolean;
  value?: number | string[];
}

/** What could be read of a repository's commitlint config. Sessions store it. */
export interface Commitlint {
  /** The config's file name, at the repository's root. */
  file: string;
  rules: LintRule[];
  /** How the first line is taken apart. "unsure": an unread preset may have a parser. "custom": the config has one. */
  header: "conventional" | "gitmoji" | "unsure" | "custom";
  /** Some of the config is computed, or lies in a preset or plugin that could not be read. */
  isPartial: boolean;
  /** The config has the say on types, even if only by turning `type-enum` off. */
  ownsTypes: boolean;
  /** The config may exempt messages by code of its own. */
  hasOwnIgnores: boolean;
}
