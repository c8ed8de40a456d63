import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installFromConda } from "../../../scripts/conda.ts";

const NOBODY = 65_534;

export interface GiteaServer {
  url: string;
  adminToken: string;
  stop(): Promise<void>;
}

function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** Gitea from PATH, else from conda-forge into the user's cache. Without either, CI fails and others are told. */
export function findGitea(): string | undefined {
  const own = onPath("gitea");
  if (own) return own;
  const prefix = installFromConda("gitea");
  if (prefix) return join(prefix, "bin", "gitea");
  const problem = "Gitea is not on PATH, and could not be installed with micromamba";
  if (process.env.CI === "true") throw new Error(problem);
  process.stderr.write(`\n*** SKIPPING THE TESTS AGAINST A REAL FORGE: ${problem}. ***\n\n`);
  return undefined;
}

export async function startGiteaServer(installed: string, publicUrl: string): Promise<GiteaServer> {
  const directory = mkdtempSync(join(tmpdir(), "gitea-"));
  const port = await freePort();
  // Gitea refuses to run as root, and another user may not be able to reach root's cache.
  const isRoot = process.getuid?.() === 0;
  const program = isRoot ? join(directory, "gitea") : installed;
  if (isRoot) copyFileSync(installed, program);
  const user = isRoot ? "nobody" : userInfo().username;
  const config = join(directory, "app.ini");
  writeFileSync(config, settings(directory, user, port, publicUrl));
  if (isRoot) for (const path of [directory, config]) chownSync(path, NOBODY, NOBODY);

  const base = ["--work-path", directory, "--config", config];
  const env = { PATH: process.env.PATH, HOME: directory, USER: user };
  const options = { cwd: directory, env, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  execFileSync(program, [...base, "migrate"], options);
  const admin =
    "--admin --username site-admin --email admin@example.test --random-password --must-change-password=false";
  const create = `admin user create ${admin} --access-token --access-token-scopes all`.split(" ");
  const adminToken = /\b[\da-f]{40}\b/.exec(execFileSync(program, [...base, ...create], options).toString())?.[0] ?? "";

  const server = spawn(program, [...base, "web"], { ...options, stdio: "ignore" });
  const exited = once(server, "exit");
  const kill = (): void => void server.kill("SIGKILL");
  process.once("exit", kill);
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/api/v1/version`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`Gitea exited with ${server.exitCode}; its log is in ${directory}`);
    await sleep(50);
  }
  return {
    url,
    adminToken,
    async stop() {
      kill();
      await exited;
      rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

function settings(directory: string, user: string, port: number, publicUrl: string): string {
  return `RUN_USER=${user}
RUN_MODE=prod
WORK_PATH=${directory}
[server]
HTTP_ADDR=127.0.0.1
HTTP_PORT=${port}
ROOT_URL=${publicUrl}/
DISABLE_SSH=true
OFFLINE_MODE=true
[database]
DB_TYPE=sqlite3
PATH=${directory}/gitea.db
SQLITE_JOURNAL_MODE=WAL
[security]
INSTALL_LOCK=true
DISABLE_WEBHOOKS=true
PASSWORD_HASH_ALGO=pbkdf2_v1
[log]
MODE=file
LEVEL=Warn
[queue]
TYPE=channel
[indexer]
ISSUE_INDEXER_TYPE=db
[cron.update_checker]
ENABLED=false
[actions]
ENABLED=true
[mirror]
ENABLED=false
[picture]
DISABLE_GRAVATAR=true
ENABLE_FEDERATED_AVATAR=false
[repository]
DISABLE_MIGRATIONS=true
`;
}
