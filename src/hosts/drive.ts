import { findCommand } from "../commands/catalog.ts";
import { messageOf } from "../domain/failure.ts";
import { unwrapObject } from "../domain/unwrap.ts";
import { execute, refusalFormat, refuse } from "../engine/execute.ts";
import type { Host } from "../engine/host.ts";
import type { Invocation } from "../engine/invocation.ts";
import { type Outcome, type PauseDetails, toFailure } from "../engine/outcome.ts";
import type { TurnRequest } from "../session/requests.ts";
import type { Answers } from "../session/turns.ts";
import { readAnswerFlag } from "./answers.ts";
import { commandIn, parseArguments } from "./arguments.ts";

export interface Questions {
  /** Every pending task with its diff, ending with the shape of the answer. */
  brief: string;
  /** The same tasks one by one, each complete by itself. */
  requests: TurnRequest[];
  sessionPath: string;
  signal: AbortSignal | undefined;
}

/** Returns the answers keyed by turn id, or a model's text that holds that object. */
export type Answerer = (
  questions: Questions,
) => Promise<Record<string, unknown> | string> | Record<string, unknown> | string;

/** Runs a command line. With an answerer, or an agent command in the settings, it goes on through every pause. */
export async function drive(argv: string[], host: Host, answerer?: Answerer): Promise<Outcome> {
  let invocation: Invocation;
  try {
    invocation = await parseArguments(argv, host.cwd);
  } catch (error) {
    const command = commandIn(argv);
    const [, asked] = /(?:^|\0)(?:--output[\0=]|(?:--set=)?output\.format=)(\w+)/.exec(argv.join("\0")) ?? [];
    return refuseArguments(command, error, refusalFormat(findCommand(command), asked, host));
  }
  const answerFlag = invocation.flags.answer as string | undefined;
  let outcome = await execute(findCommand, invocation, host, async () => ({
    byTurnId: answerFlag ? readAnswerFlag(answerFlag, host.cwd) : {},
  }));

  while (outcome.pause && (answerer || outcome.pause.agent.command)) {
    const { result, pause } = outcome;
    const session = result.sessionPath as string;
    pause.progress(
      `Asking the agent: ${[...new Set(result.pendingTurns.map(({ purpose }) => purpose.split(":")[0]))].join(", ")}`,
    );
    const answers = await collect(answerer ?? (await commandAnswerer(pause, host)), pause, session, host.signal);
    const again = { command: invocation.command, flags: { ...invocation.flags, session } };
    outcome = await execute(findCommand, again, host, async () => answers);
  }
  return outcome;
}

export function refuseArguments(command: string, error: unknown, format: Outcome["format"]): Promise<Outcome> {
  return refuse(command, findCommand(command), toFailure(error), { format });
}

async function commandAnswerer({ agent }: PauseDetails, host: Host): Promise<Answerer> {
  return (await import("./agent-command.ts")).agentCommandAnswerer(agent, host.env);
}

async function collect(
  answerer: Answerer,
  pause: PauseDetails,
  sessionPath: string,
  signal: AbortSignal | undefined,
): Promise<Answers> {
  try {
    const requests = pause.requests();
    const given = unwrapObject(
      await unlessAborted(() => answerer({ brief: pause.brief(), requests, sessionPath, signal }), signal),
    );
    const byTurnId = Object.fromEntries(
      requests.flatMap(({ turnId }) => (given[turnId] == null ? [] : [[turnId, given[turnId]]])),
    );
    // Without this, an agent that answers nothing would be asked for ever.
    if (Object.keys(byTurnId).length === 0) throw new Error(`Its answer has no key "${requests[0]?.turnId}".`);
    return { byTurnId };
  } catch (error) {
    return { byTurnId: {}, abandoned: messageOf(error) };
  }
}

/** A callback that ignores the signal must not keep the run from ending. */
async function unlessAborted<T>(work: () => T | Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  signal?.throwIfAborted();
  let abort = (): void => {};
  const aborted = new Promise<never>((_, reject) => {
    abort = (): void => reject(signal?.reason);
  });
  signal?.addEventListener("abort", abort);
  try {
    return await Promise.race([aborted, Promise.resolve().then(work)]);
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
