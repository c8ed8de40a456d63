import { createConsola, LogLevels, type LogObject } from "consola/core";
import type { Config } from "../config/settings.ts";
import { Failure } from "../domain/failure.ts";
import { maskSecrets, scanText } from "../domain/secrets/gate.ts";

/** A run's lines for standard error. Nothing is printed until `start`, since the level is itself a setting. */
export interface Log {
  progress(message: string): void;
  debug(message: string): void;
  /** Prints the stack of an error that is no Failure, since that is a defect or a fault of the system. */
  unexpected(error: unknown): Promise<void>;
  start(level: Config["output"]["logLevel"], hidden: string[]): void;
  /** Resolves once every line has been printed. */
  flush(): Promise<void>;
}

export function createLog(print: (line: string) => void): Log {
  const startedAt = Date.now();
  const early: string[] = [];
  let write = (line: string): unknown => early.push(line);
  let logger: ReturnType<typeof createConsola> | undefined;
  let printed = Promise.resolve();
  return {
    progress: (message) => logger?.info(message),
    debug: (message) => void write(`[${Date.now() - startedAt} ms] ${message}`),
    async unexpected(error) {
      if (error instanceof Failure) return;
      const stack = await (await import("../system/source-stack.ts")).sourceStack(error);
      if (logger) logger.error(stack);
      else print(await maskSecrets(stack));
    },
    start(level, hidden) {
      const log = ({ type, args: [line] }: LogObject): void => {
        if (type === "info") print(line);
        else printed = printed.then(async () => print((await scanText(line, "", hidden)).masked));
      };
      logger = createConsola({ level: LogLevels[level], throttle: 0, reporters: [{ log }] });
      write = logger.debug;
      for (const line of early) write(line);
    },
    flush: () => printed,
  };
}
