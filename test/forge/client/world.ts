import { beforeAll } from "vitest";
import type { Forge } from "../../../src/forge/types.ts";
import { clientOf, type Files, newPull, type PullFields } from "../../support/forge/clone.ts";
import type { TestForge, TestUser } from "../../support/forge/types.ts";
import { BASE_FILES, useWorld } from "../world.ts";

export const START = BASE_FILES["app.txt"];
export const CHANGE = { "app.txt": START.replace("line 10\n", "ten\n").replace("line 20\n", "twenty\n") };

/** One forge for a whole `describe`, reached through the client alone. Alice owns the project and Bob can write. */
export function useClients(start: () => Promise<TestForge>) {
  const base = useWorld(start, { milestones: ["First"] });
  let branches = 0;
  const world = {
    ...(base as typeof base & { client: Forge }),

    /** Alice's pull request. Unless it is given one, it has a target of its own, which a test may protect or move. */
    async open(files: Files = CHANGE, fields: PullFields = {}) {
      const { forge, clone, project, client } = world;
      const [branch, target] = [`topic/${++branches}`, fields.targetBranch ?? `target${branches}`];
      await clone.git("switch", "--force", "--no-track", "--create", branch, fields.targetBranch ?? "main");
      await clone.commit(`Change ${branch}`, files);
      await clone.git("push", "origin", branch, ...(fields.targetBranch ? [] : [`main:refs/heads/${target}`]));
      const pull = await client.read(
        await client.create(newPull(project, branch, { ...fields, targetBranch: target })),
      );
      async function push(more: Files, ...options: string[]): Promise<string> {
        await clone.git("switch", "--force", branch);
        const sha = await clone.commit(`More on ${branch}`, more, ...options);
        await clone.git("push", "--force", "origin", branch);
        await forge.sawPush(project, pull.number, sha);
        return sha;
      }
      const seen = async () => (await forge.pulls(project, branch))[0];
      return { pull, branch, target, push, seen, others: forge.on(project, pull.number) };
    },
  };

  beforeAll(() => void Object.assign(world, base, { client: clientOf(base.forge, base.alice) }));
  return world;
}

/** A request to the forge's API that the test helpers have no word for. */
export async function callApi({ apiUrl }: TestForge, { token }: TestUser, method: string, path: string, body?: object) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return (await fetch(apiUrl + path, { method, headers, body: JSON.stringify(body) })).json();
}
