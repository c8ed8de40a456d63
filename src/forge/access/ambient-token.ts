import type { Environment } from "../../system/environment.ts";
import type { Provider } from "../types.ts";
import { parseHost } from "./location.ts";
import { outputOf } from "./program.ts";
import { publicProvider } from "./site.ts";

interface FoundToken {
  provider: Provider;
  token: string;
  /** A variable's name or a program's. */
  source: string;
}

interface Wanted {
  host: string;
  provider: Provider | undefined;
  /** The user's settings name this host as their forge. */
  isNamed: boolean;
}

/** Each variable with the hosts that it is meant for. */
function variables({ host, isNamed }: Wanted, env: Environment): [Provider, string, boolean][] {
  const names = (value: string | undefined, otherwise: boolean): boolean =>
    value ? parseHost(value)?.host === host : otherwise;
  const isHostedGitHub = host === "github.com" || (host.endsWith(".ghe.com") && names(env.GH_HOST, isNamed));
  const isGitHubServer = !isHostedGitHub && names(env.GH_HOST, isNamed);
  // In a workflow the variable belongs to the server that runs it, which can be Enterprise Server or Gitea.
  const isWorkflowHost = names(env.GITHUB_SERVER_URL, isHostedGitHub);
  const isGitLab = names(env.GITLAB_HOST || env.GITLAB_URI || env.GL_HOST || env.CI_SERVER_URL, host === "gitlab.com");
  return [
    ["github", "GH_TOKEN", isHostedGitHub],
    ["github", "GH_ENTERPRISE_TOKEN", isGitHubServer && host !== "github.com"],
    ["github", "GITHUB_ENTERPRISE_TOKEN", isGitHubServer && host !== "github.com"],
    [env.GITEA_ACTIONS ? "gitea" : "github", "GITHUB_TOKEN", isWorkflowHost],
    ["gitlab", "GITLAB_TOKEN", isGitLab],
    ["gitlab", "GITLAB_ACCESS_TOKEN", isGitLab],
    ["gitea", "GITEA_TOKEN", isNamed],
    ["gitea", "FORGEJO_TOKEN", isNamed],
  ];
}

/** A token that the user already keeps for this very host. Finding one also shows which forge the host runs. */
export async function findAmbientToken(wanted: Wanted, env: Environment): Promise<FoundToken | undefined> {
  const fits = (provider: Provider): boolean => (wanted.provider ?? provider) === provider;
  const known = variables(wanted, env);
  for (const [provider, source, isForHost] of known) {
    const token = env[source]?.trim();
    if (token && isForHost && fits(provider)) return { provider, token, source };
  }
  // gh and glab echo these variables for any host. They are blanked, since Deno cannot remove one from a child.
  const blanks = Object.fromEntries([...known.map(([, name]) => [name, ""]), ["OAUTH_TOKEN", ""]]);
  const quiet = { ...env, ...blanks, GH_NO_UPDATE_NOTIFIER: "1", GLAB_CHECK_UPDATE: "false" };
  const [github, gitlab] = await Promise.all([
    fits("github") ? outputOf("gh", ["auth", "token", "--hostname", wanted.host], quiet) : "",
    fits("gitlab") ? glabLogin(wanted, quiet) : "",
  ]);
  if (github) return { provider: "github", token: github, source: "gh" };
  return gitlab ? { provider: "gitlab", token: gitlab, source: "glab" } : undefined;
}

async function glabLogin({ host, isNamed }: Wanted, env: Environment): Promise<string> {
  const setting = (...args: string[]): Promise<string> => outputOf("glab", ["config", "get", ...args], env);
  const [token, isOAuth] = await Promise.all([setting("token", "--host", host), setting("is_oauth2", "--host", host)]);
  // For a host that it does not know, glab falls back to its global setting.
  if (!token || (!isNamed && !publicProvider(host) && token === (await setting("token")))) return "";
  if (isOAuth !== "true") return token;
  // A browser login's token lasts two hours. As git's credential helper, glab renews it if it has expired.
  const credential = await outputOf("glab", ["auth", "git-credential", "get"], env, `protocol=https\nhost=${host}\n\n`);
  return /^password=(\S+)/m.exec(credential)?.[1] ?? token;
}
