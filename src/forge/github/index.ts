import { once } from "../../domain/text.ts";
import type { Api } from "../http/api.ts";
import { readProject } from "../shared/repos-api.ts";
import type { Forge } from "../types.ts";
import { listing, readAccount } from "./listing.ts";
import { merging } from "./merging.ts";
import { opening } from "./opening.ts";
import { reading } from "./reading.ts";
import { reviewing } from "./reviewing.ts";

export function github(api: Api): Forge {
  const account = once(() => readAccount(api));
  return {
    account,
    project: (path) => readProject(api, path),
    ...reading(api),
    ...opening(api),
    ...reviewing(api, account),
    ...merging(api),
    ...listing(api, account),
  };
}
