import { setTimeout as sleep } from "node:timers/promises";
import type { Json } from "./github/description.ts";
import type { TestForge, TestUser } from "./types.ts";

/** Joins a real Gitea as a runner of its Actions, takes the next job without running it, and fails it with a log. */
export async function failNextJob(forge: TestForge, project: string, owner: TestUser, log: string[]): Promise<void> {
  const invitation = await fetch(`${forge.apiUrl}/repos/${project}/actions/runners/registration-token`, {
    method: "POST",
    headers: { authorization: `token ${owner.token}` },
  });
  const headers: Record<string, string> = { "content-type": "application/json" };
  async function call(name: string, body: object): Promise<Json> {
    const url = `${forge.url}/api/actions/runner.v1.RunnerService/${name}`;
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`Gitea: ${name} gave ${response.status} ${await response.text()}`);
    return response.json();
  }

  const { token } = (await invitation.json()) as Json;
  const { runner } = await call("Register", { name: "test", token, labels: ["test"] });
  Object.assign(headers, { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token });
  let task: Json;
  while (!task) task = (await call("FetchTask", {})).task ?? (await sleep(100));
  const time = new Date().toISOString();
  await call("UpdateLog", { taskId: task.id, rows: log.map((content) => ({ time, content })), noMore: true });
  await call("UpdateTask", { state: { id: task.id, result: "RESULT_FAILURE", stoppedAt: time } });
}
