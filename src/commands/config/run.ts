import { readSkillFile } from "../../config/skill-file.ts";
import { Failure } from "../../domain/failure.ts";
import { isRecord, joinLines, plural } from "../../domain/text.ts";
import type { Command, Definition } from "../../engine/command.ts";
import { runGit } from "../../git/run.ts";
import type { Context } from "../../steps/context.ts";
import type { ConfigFields } from "./schema.ts";

export const command: Command<Definition, ConfigFields> = {
  blank: () => ({ config: null, sources: {}, runtime: null }),
  async run(ctx, _flags, report) {
    const { config, sources } = ctx;
    for (const block of ["review", "commitMessage"] as const) {
      if (!config[block].skill.path) continue;
      const repo = await ctx.repository().catch(() => undefined);
      readSkillFile(ctx, block, repo?.root ?? ctx.cwd);
    }
    report({
      config: { ...config, pullRequest: { ...config.pullRequest, authToken: ctx.token() && "[REDACTED]" } },
      sources,
      runtime: { engine: ctx.engine, ...(await describeGit(ctx)) },
    });
    return {
      status: "resolved",
      summary: `The config is valid, with ${plural(Object.keys(sources).length, "setting")} set.`,
    };
  },
  text({ summary, config, sources, runtime }) {
    if (!config || !runtime) return "";
    const lines = (block: object, prefix: string): string[] =>
      Object.entries(block).flatMap(([name, value]) => {
        const key = prefix + name;
        return isRecord(value)
          ? lines(value, `${key}.`)
          : `${key} = ${JSON.stringify(value)}${sources[key] ? `  (${sources[key]})` : ""}`;
      });
    const git = runtime.gitPath && `git ${runtime.gitVersion}, ${runtime.gitSource}: ${runtime.gitPath}`;
    return joinLines(summary, runtime.engine, git, ...lines(config, ""));
  },
};

async function describeGit(ctx: Context): Promise<Omit<NonNullable<ConfigFields["runtime"]>, "engine">> {
  try {
    const git = await ctx.git();
    const gitVersion = (await runGit(git, ["--version"])).trim().replace("git version ", "");
    return { gitPath: git.program.path, gitVersion, gitSource: git.program.source };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    ctx.warn(`${error.message} ${error.hint}`);
    return { gitPath: null, gitVersion: null, gitSource: null };
  }
}
