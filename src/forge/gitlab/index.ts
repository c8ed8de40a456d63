import { once } from "../../domain/text.ts";
import type { Api } from "../http/api.ts";
import type { Forge } from "../types.ts";
import { discussing } from "./feedback.ts";
import { listing } from "./listing.ts";
import { merging } from "./merging.ts";
import { opening } from "./opening.ts";
import { reading } from "./reading.ts";
import { Me, Project, projectPath } from "./replies.ts";
import { reviewing } from "./reviewing.ts";
import { readingStanding } from "./standing.ts";
import { updating } from "./updating.ts";

export function gitlab(api: Api): Forge {
  const me = once(() => api.get("/user", Me));
  const pulls = { ...opening(api), ...updating(api) };
  return {
    async account() {
      const { username, email, commit_email, public_email } = await me();
      return { login: username, emails: [email, commit_email, public_email].flatMap((address) => address || []) };
    },
    async project(path) {
      const project = await api.get(projectPath(path), Project);
      const parent = project.forked_from_project?.path_with_namespace ?? null;
      return { path: project.path_with_namespace, defaultBranch: project.default_branch ?? "", parent };
    },
    ...pulls,
    ...reading(api),
    ...reviewing(api, me),
    ...readingStanding(api),
    ...discussing(api, me),
    ...merging(api, pulls),
    ...listing(api, me),
  };
}
