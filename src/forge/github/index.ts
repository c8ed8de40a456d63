import { once } from "../../domain/text.ts";
import type { Api } from "../http/api.ts";
import { readProject } from "../shared/repos-api.ts";
import type { Forge } from "../types.ts";
import { discussing } from "./feedback.ts";
import { listing, readAccount } from "./listing.ts";
import { merging } from "./merging.ts";
import { opening } from "./opening.ts";
import { reading } from "./reading.ts";
import { reviewing } from "./reviewing.ts";
import { readingStanding } from "./standing.ts";
import { updating } from "./updating.ts";

export function github(api: Api): Forge {
  const account = once(() => readAccount(api));
  const pulls = { ...opening(api), ...updating(api) };
  return {
    account,
    project: (path) => readProject(api, path),
    ...reading(api),
    ...pulls,
    ...reviewing(api, account),
    ...readingStanding(api),
    ...discussing(api),
    ...merging(api, pulls),
    ...listing(api, account),
  };
}
