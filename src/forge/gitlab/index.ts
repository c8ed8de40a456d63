import { once } from "../../domain/text.ts";
import type { Api } from "../http/api.ts";
import type { Forge } from "../types.ts";
import { listing } from "./listing.ts";
import { merging } from "./merging.ts";
import { opening } from "./opening.ts";
import { reading } from "./reading.ts";
import { Me, Project, projectPath } from "./replies.ts";
import { reviewing } from "./reviewing.ts";

export function gitlab(api: Api): Forge {
  const me = once(() => api.get("/user", Me));
  return {
    async account() {
      const { username, email, commit_email, public_email } = await me();
      return { login: username, emails: [email, commit_email, public_email].flatMap((address) => address || []) };
    },
    async project(path) {
      const project = await api.get(projectPath(path), Project);
      return { path: project.path_with_namespace, defaultBranch: project.default_branch ?? "" };
    },
    ...opening(api),
    ...reading(api),
    ...reviewing(api, me),
    ...merging(api),
    ...listing(api, me),
  };
}
