import { clientOf, cloneOf, NO_ATTRIBUTES, newPull, numberedLines } from "../../../test/support/forge/clone.ts";
import type { TestForge, TestUser } from "../../../test/support/forge/types.ts";
import type { Call } from "../call.ts";
import { eachForge, signedIn, timeOneByOne, timeOnForge } from "../forges.ts";
import { type Row, ratio } from "../measure.ts";
import type { Workspace } from "../workspace.ts";

const HEADS = 20;
const BASES = 10;

const hasTurns =
  (count: number): Call["isDone"] =>
  ({ pendingTurns }) =>
    pendingTurns.length === count;

/** Listing, fetching and creating pull requests. */
export default async function* (workspace: Workspace): AsyncGenerator<Row> {
  for await (const { forge, name } of eachForge()) {
    const { author, lister, reviewer, url, cwd } = await populate(forge, workspace.dir);
    const jobs: Record<string, [TestUser, Call]> = {
      "list 200": [lister, { command: "my-pull-request list", isDone: ({ items }) => items.length === 200 }],
      "fetch a batch of 10": [reviewer, { command: "my-pull-request batch-review", isDone: hasTurns(10) }],
      "fetch one to review": [reviewer, { command: "pull-request review", flags: { url }, isDone: hasTurns(1) }],
      "create, dry run": [
        author,
        {
          command: "pull-request create",
          flags: { "dry-run": true, title: "Change", description: "More." },
          isDone: ({ status }) => status === "ready",
        },
      ],
      "my-commit list, concurrency 10": [
        author,
        {
          command: "my-commit list",
          flags: { "my-commit-concurrency": "10" },
          isDone: ({ records }) => records.length > 0,
        },
      ],
    };
    for (const [job, [user, call]] of Object.entries(jobs)) {
      const place = signedIn(workspace, forge, user, cwd);
      const times = await timeOnForge(workspace, forge, call, { place });
      const oneByOne = await timeOneByOne(forge, call, place);
      yield {
        forge: name,
        job,
        ...times,
        "one by one ms": oneByOne,
        "÷ one by one": ratio(times["side by side ms"], oneByOne),
      };
    }
  }
}

/** 200 pull requests. The lister has each in one of three roles, and ten await the reviewer. */
async function populate(forge: TestForge, dir: string) {
  const author = await forge.addUser("author");
  const lister = await forge.addUser("lister");
  const reviewer = await forge.addUser("reviewer");
  const project = await forge.addRepository({ owner: author, collaborators: [lister, reviewer] });
  const clone = await cloneOf(forge, project, author, dir);
  await clone.commit("Start", { "README.md": "# Demo\n" });
  for (let base = 0; base < BASES; base++) await clone.git("branch", `base-${base}`);
  for (let head = 0; head < HEADS; head++) {
    await clone.git("switch", "--create", `head-${head}`, "main");
    await clone.commit(
      "Change",
      Object.fromEntries([1, 2, 3].map((file) => [`${head}-${file}.txt`, numberedLines(40)])),
    );
  }
  await clone.git("push", "--all", "origin");

  let url = "";
  for (let index = 0; index < HEADS * BASES; index++) {
    const role = ["created", "assigned", "reviewer"][index % 3];
    const reviewers = [...(role === "reviewer" ? [lister.login] : []), ...(index < 10 ? [reviewer.login] : [])];
    const attributes = { ...NO_ATTRIBUTES, assignees: role === "assigned" ? [lister.login] : [], reviewers };
    const client = clientOf(forge, role === "created" ? lister : author);
    const fields = { targetBranch: `base-${Math.floor(index / HEADS)}`, attributes };
    const pull = await client.create(newPull(project, `head-${index % HEADS}`, fields));
    await client.applyAttributes(pull, attributes);
    url = pull.url;
  }
  await clone.git("switch", "--create", "new-work", "main");
  await clone.commit("Change", { "new.txt": numberedLines(40) });
  return { author, lister, reviewer, url, cwd: clone.directory };
}
