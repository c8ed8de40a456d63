import { gitea } from "./gitea/index.ts";
import { github } from "./github/index.ts";
import { gitlab } from "./gitlab/index.ts";
import { type Connection, createApi } from "./http/api.ts";
import type { Forge } from "./types.ts";

const PROVIDERS = { github, gitlab, gitea };

export function connect(connection: Connection): Forge {
  return PROVIDERS[connection.site.provider](createApi(connection));
}
