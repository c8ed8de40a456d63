import * as z from "zod/mini";
import { once } from "../../domain/text.ts";
import type { Api } from "../http/api.ts";
import { readProject } from "../shared/repos-api.ts";
import type { Forge } from "../types.ts";
import { discussing } from "./feedback.ts";
import { listing } from "./listing.ts";
import { merging } from "./merging.ts";
import { opening } from "./opening.ts";
import { reading } from "./reading.ts";
import { reviewing } from "./reviewing.ts";
import { readingStanding } from "./standing.ts";
import { updating } from "./updating.ts";

const Me = z.object({ login: z.string(), email: z.string() });

export function gitea(api: Api): Forge {
  const account = once(() => api.get("/user", Me).then(({ login, email }) => ({ login, emails: [email] })));
  const pulls = { ...opening(api), ...updating(api) };
  return {
    account,
    project: (path) => readProject(api, path),
    ...reading(api),
    ...pulls,
    ...reviewing(api, account),
    ...readingStanding(api),
    ...discussing(api, account),
    ...merging(api, pulls),
    ...listing(api, account),
  };
}
