import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { connect } from "../../../src/forge/connect.ts";
import { inert } from "../../../src/forge/inert.ts";
import type { Forge, NewPullRequest } from "../../../src/forge/types.ts";
import type { TestForge, TestUser } from "./types.ts";

/** File contents by path. Null deletes the file. */
export type Files = Record<string, string | Buffer | null>;

export interface Clone {
  directory: string;
  /** Asynchronous, since the forge that it talks to runs in this process. */
  git(...args: string[]): Promise<string>;
  stage(files: Files): Promise<void>;
  commit(message: string, files: Files, ...options: string[]): Promise<string>;
}

export const NO_ATTRIBUTES = { assignees: [], reviewers: [], labels: [], milestone: "" };

/** A new working repository under `parent`, whose `origin` is the project and which pushes as the user. */
export async function cloneOf(forge: TestForge, project: string, user: TestUser, parent: string): Promise<Clone> {
  const directory = mkdtempSync(join(parent, "clone-"));
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
  };
  const git = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)("git", args, { cwd: directory, env })).stdout.trim();

  await git("init", "--quiet", "--initial-branch=main");
  const config = `[user]
name = ${user.login}
email = ${user.email}
[http]
extraHeader = Authorization: Basic ${btoa(`${user.login}:${user.token}`)}
[remote "origin"]
url = ${forge.url}/${project}.git
fetch = +refs/heads/*:refs/remotes/origin/*
`;
  writeFileSync(join(directory, ".git/config"), config, { flag: "a" });

  async function stage(files: Files): Promise<void> {
    for (const [name, content] of Object.entries(files)) {
      const path = join(directory, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) rmSync(path);
      else writeFileSync(path, content);
    }
    await git("add", "--all");
  }

  async function commit(message: string, files: Files, ...options: string[]): Promise<string> {
    await stage(files);
    await git("commit", "--quiet", "--allow-empty", "--message", message, ...options);
    return git("rev-parse", "HEAD");
  }

  return { directory, git, stage, commit };
}

export function clientOf(forge: TestForge, { token }: TestUser): Forge {
  const site = { provider: forge.provider, host: new URL(forge.url).host, apiUrl: forge.apiUrl };
  return connect({ site, token, env: {} });
}

export type PullFields = Partial<
  Omit<NewPullRequest, "title" | "description"> & { title: string; description: string }
>;

export function newPull(project: string, sourceBranch: string, fields: PullFields = {}): NewPullRequest {
  const { title = `Change ${sourceBranch}`, description = "", ...rest } = fields;
  return {
    ...{ project, sourceProject: project, sourceBranch, targetBranch: "main" },
    ...{ title: inert(title, "typed"), description: inert(description, "typed") },
    ...{ draft: false, removeSourceBranch: false, attributes: NO_ATTRIBUTES },
    ...rest,
  };
}

export function numberedLines(count: number, word = "line"): string {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");
}
