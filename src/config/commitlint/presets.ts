const TYPES = ["build", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test"];
const NO_CAPITAL = [2, "never", ["sentence-case", "start-case", "pascal-case", "upper-case"]];
const TYPED_HEADER = {
  "type-empty": [2, "never"],
  "type-case": [2, "always", "lower-case"],
  "subject-empty": [2, "never"],
  "subject-full-stop": [2, "never", "."],
  "footer-leading-blank": [1, "always"],
};

/** Stands for the parser of the gitmoji preset, which expects an emoji before the type. */
export const GITMOJI_PARSER = "@gitmoji/parser-opts";

/** These compute the allowed scopes from the workspace, so all that is known is that they replace `scope-enum`. */
const SCOPE_PRESETS = ["lerna", "nx", "pnpm", "rush", "workspace"].map((tool): [string, object] => [
  `@commitlint/config-${tool}-scopes`,
  { rules: { "scope-enum": [0] } },
]);

/** What the common packages export. They work before anyone has installed them. */
export const KNOWN_MODULES: ReadonlyMap<string, object> = new Map([
  ["@commitlint/types", { RuleConfigSeverity: { Disabled: 0, Warning: 1, Error: 2 } }],
  [
    "@commitlint/config-conventional",
    {
      rules: {
        "type-enum": [2, "always", [...TYPES, "chore"].sort()],
        ...TYPED_HEADER,
        "header-max-length": [2, "always", 100],
        "subject-case": NO_CAPITAL,
        "body-max-line-length": [2, "always", 100],
        "footer-max-line-length": [2, "always", 100],
      },
    },
  ],
  [
    "@commitlint/config-angular",
    {
      rules: {
        "type-enum": [2, "always", TYPES],
        ...TYPED_HEADER,
        "header-max-length": [2, "always", 72],
        "scope-case": [2, "always", "lower-case"],
        "subject-case": NO_CAPITAL,
        "subject-exclamation-mark": [2, "never"],
      },
    },
  ],
  ["@commitlint/config-angular-type-enum", { rules: { "type-enum": [2, "always", TYPES] } }],
  [
    "commitlint-config-gitmoji",
    {
      parserPreset: GITMOJI_PARSER,
      rules: {
        "start-with-gitmoji": [2, "always"],
        "type-enum": [2, "always", [...TYPES, "chore", "wip"]],
        ...TYPED_HEADER,
        "header-max-length": [2, "always", 100],
        "scope-case": [2, "always", "lower-case"],
      },
    },
  ],
  ...SCOPE_PRESETS,
]);
