import { extensionOf, fileName } from "./diff/paths.ts";
import { once } from "./text.ts";

// Untracked files that `git add -A` would take and that nobody means to commit.

export interface LeftOut {
  path: string;
  reason: string;
}

/** Holds the pass history and reports. It ignores itself, but only once its `.gitignore` is written. */
export const OWN_FOLDER = ".smart-commit-cli";

const anyOf = (patterns: string[]): (() => RegExp) => once(() => new RegExp(`(?:^|/)(?:${patterns.join("|")})$`, "i"));

const CREDENTIAL_FILE = anyOf([
  String.raw`\.env(?:rc)?(?:[-_.][^/]+)?|[^/]+\.env|\.flaskenv|\.dev\.vars(?:\.[^/]+)?`,
  String.raw`id_(?:rsa|dsa|ecdsa|ed25519)(?:[-_][^/.]+)?|[^/]*(?:key|private)[^/]*\.pem`,
  String.raw`[^/]+\.(?:key|p8|p12|pfx|jks|keystore|ppk|kdbx|keytab|kubeconfig|tfstate)|kubeconfig(?:\.ya?ml)?`,
  String.raw`[._]netrc|\.(?:pgpass|pypirc|git-credentials|dockercfg|s3cfg|boto|htpasswd|terraformrc|my\.cnf|mylogin\.cnf)`,
  String.raw`\.vault[-_](?:token|pass(?:word)?)(?:\.txt)?|\.(?:bash|zsh|psql|mysql|python|node_repl)_history`,
  String.raw`\.?credentials(?:\.(?:json|toml|tfrc\.json))?|application_default_credentials\.json|client_secret[^/]*\.json`,
  String.raw`\.(?:kube|aws|azure|gnupg|config/gcloud)/.+|\.ssh/(?!.*\.pub$).+`,
  String.raw`\.docker/config\.json|\.config/(?:gh/hosts\.yml|glab-cli/config\.yml|hub)|\.streamlit/secrets\.toml|\.codex/auth\.json`,
]);
/** Projects commit these for their other settings, so only one that holds a login is left out. */
const MAY_HOLD_LOGIN = anyOf([
  String.raw`\.npmrc|\.yarnrc(?:\.yml)?|\.?bunfig\.toml|auth\.json|\.bundle/config|[^/]*service[-_]?account[^/]*\.json`,
]);
const LOGIN =
  /(?:_auth(?:Token)?|_password|npmAuth(?:Token|Ident)|token|password|private_key|BUNDLE_\w+__(?:COM|ORG|IO))"?\s*[=:]\s*["']?[^\s"'$]|-oauth"/i;
const KEY_START = /^-----BEGIN [A-Z ]*PRIVATE KEY/;
const TEMPLATE_FILE = /(?:^|[-_.])(?:example|sample|template|dist|defaults)(?:\.|$)/i;
/** What people and programs add to the name of a copy, at its end or before its extension. */
const COPY_MARK =
  /(?:[-_.](?:bak|bk|backup|old|orig|save|copy|tmp|\d[\d-]*)|(?: -)? copy(?: \d+)?| \(\d+\)|~)(?=(?:\.\w+)?$)/i;
const LITTER = anyOf([
  String.raw`\.[^/]+\.sw[g-p]|[^/]*\.(?:swp|swo|kate-swp|orig|rej)|[^/]+~|#[^/]+#|\.#[^/]+|~\$[^/]+|\.~lock\.[^/]+#|[^/]+___jb_(?:tmp|old)___`,
  String.raw`\.DS_Store|Thumbs\.db|desktop\.ini`,
]);
const INSTALLED_FOLDER =
  /^(?:[^/]+\/)*?(?:node_modules|bower_components|jspm_packages|\.pnpm-store|__pycache__|site-packages|\.tox|\.terraform|\.gradle|vendor\/bundle)\//;
/** A Python environment can have any name, and `vendor/` is installed only if Composer made it. */
const INSTALL_MARKER = /^(.+\/)pyvenv\.cfg$|^((?:.+\/)?vendor\/)autoload\.php$/;

/** Returns a function that gives the folder of installed dependencies which holds a path, if one does. */
export function installedFolderFinder(untracked: string[]): (path: string) => string | undefined {
  const marked = untracked.flatMap((path) => INSTALL_MARKER.exec(path)?.slice(1).join("") ?? []);
  return (path) => marked.find((folder) => path.startsWith(folder)) ?? INSTALLED_FOLDER.exec(path)?.[0];
}

/** Why an untracked file is left out, if it is. `readSmall` gives its content, or "" if it is too large for a key. */
export function unsafeReason(path: string, readSmall: () => string): string | undefined {
  if (path.endsWith("/")) return "a nested repository";
  const names = [path];
  for (let name = path; COPY_MARK.test(name); names.push(name)) name = name.replace(COPY_MARK, "");
  const isStore = (name: string): boolean =>
    CREDENTIAL_FILE().test(name) || (MAY_HOLD_LOGIN().test(name) && LOGIN.test(readSmall()));
  if (names.some(isStore) && !TEMPLATE_FILE.test(fileName(path))) return "a credential file";
  if (LITTER().test(path)) return "an editor's leftover";
  const mayBeKey = names.some((name) => ["", "pem"].includes(extensionOf(name)));
  return mayBeKey && KEY_START.test(readSmall()) ? "a private key" : undefined;
}
