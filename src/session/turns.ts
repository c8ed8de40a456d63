import { rmSync } from "node:fs";
import { configError, Failure, type FailureCode, runtimeError } from "../domain/failure.ts";
import { LIMITS } from "../domain/limits.ts";
import { type Prompt, WrongAnswer } from "../domain/prompt.ts";
import { maskSecrets } from "../domain/secrets/gate.ts";
import { responsePath } from "./folder.ts";
import { type IssuedTurn, promptIn, toRequest } from "./requests.ts";
import { Pause, type Session } from "./session.ts";
import { type Slot, slot } from "./slot.ts";

export interface Turn<T> {
  /** Names the question. It includes what is asked about, so that an answer about something else cannot match. */
  key: string;
  purpose: string;
  kind?: IssuedTurn["kind"];
  /** Called once, and only if the request has to be written. */
  prompt(): Prompt | Promise<Prompt>;
  /** Validates an answer; throws WrongAnswer to ask again. The value is recorded, the raw answer is not. */
  parse(content: unknown): T | Promise<T>;
  /** Stands in when the attempts run out or the agent fails. Returns undefined if it has nothing to offer. */
  fallback?(reason: string): T | undefined | Promise<T | undefined>;
  /** The error when the attempts run out. RUNTIME_ERROR by default. */
  failureCode?: FailureCode;
  /** For a question whose earlier answer was refused outside this turn, by a git hook for one. */
  retry?: Retry;
}

interface Retry {
  attempt: number;
  reason?: string;
}

interface TurnState<T> {
  issued?: IssuedTurn;
  /** Set once `issued` has had a wrong answer. */
  next?: Retry;
  failureCode?: FailureCode;
  value?: T;
}

const TURN_COUNT = slot<number>("turn-count");
const stateSlot = <T>({ key }: Turn<T>): Slot<TurnState<T>> => slot(`turn:${key}`);

export interface Answers {
  byTurnId: Record<string, unknown>;
  /** Why no answers will come, when an unattended agent has failed. */
  abandoned?: string;
}

export interface Question {
  issued: IssuedTurn;
  prompt(): Prompt;
}

/** The questions of one run: offer each that is known, then pause once for all that lack an answer. */
export class Turns {
  private readonly waiting = new Map<string, Turn<unknown>>();
  private readonly supplied = new Map<string, unknown>();
  private readonly abandoned: string | undefined;
  private hasTakenAnswer = false;
  private firstFailure: Failure | undefined;
  private readonly session: Session;

  constructor(session: Session, answers: Answers) {
    this.session = session;
    this.abandoned = answers.abandoned;
    for (const [id, content] of Object.entries(answers.byTurnId)) {
      if (!/^\d+$/.test(id) || Number(id) < 1 || Number(id) > this.count) {
        throw configError(
          `The answer has the key "${id.slice(0, 20)}", which is no turn of this session.`,
          'Key each answer by its turn id, as in {"0001": …}.',
        );
      }
      if (content !== null) this.supplied.set(formatId(Number(id)), content);
    }
  }

  get hasAnswers(): boolean {
    return this.supplied.size > 0;
  }

  /** Every answer of this run is for a turn that had been closed already. */
  get hasOnlyStaleAnswers(): boolean {
    return this.hasAnswers && !this.hasTakenAnswer;
  }

  get isWaiting(): boolean {
    return this.waiting.size > 0;
  }

  /** The turn's answer, or undefined while it has none. Turn ids follow the order of these calls. */
  async offer<T>(turn: Turn<T>): Promise<T | undefined> {
    let state = this.stateOf(turn);
    if (state.value !== undefined) return state.value;
    if (state.issued && !state.next) state = await this.take(turn, state.issued);
    if (state.value !== undefined) return state.value;

    const next = state.next ?? turn.retry;
    const exhausted = next !== undefined && next.attempt > LIMITS.attemptsPerTurn;
    const givenUp = exhausted ? next.reason : this.abandoned;
    const value = givenUp === undefined ? undefined : await turn.fallback?.(givenUp);
    if (value !== undefined) return this.session.record(stateSlot(turn), { value }).value;
    if (exhausted) {
      throw new Failure(
        state.failureCode ?? turn.failureCode ?? "RUNTIME_ERROR",
        `The ${turn.purpose} answer was refused ${LIMITS.attemptsPerTurn} times. ${next.reason}`,
        "Run the command again to start a new session.",
      );
    }
    this.session.debug(`${turn.key}: waiting for a ${turn.purpose} answer`);
    this.waiting.set(turn.key, turn);
    return undefined;
  }

  /** Ends this run if an offered turn has no answer. */
  pauseIfWaiting(): void {
    if (this.firstFailure) throw this.firstFailure;
    if (this.waiting.size === 0) return;
    if (this.abandoned !== undefined) {
      const hint = `The session is kept. Resume ${this.session.folder()} with a working agent, or with --answer.`;
      throw runtimeError(`The agent gave no usable answer. ${this.abandoned}`, hint);
    }
    this.session.paused = true;
    throw new Pause();
  }

  async ask<T>(turn: Turn<T>): Promise<T> {
    const value = await this.offer(turn);
    this.pauseIfWaiting();
    return value as T;
  }

  /** Stops waiting for the turns whose key starts with `prefix`, because their work has failed. */
  withdraw(prefix: string): void {
    for (const key of this.waiting.keys()) if (key.startsWith(prefix)) this.waiting.delete(key);
  }

  /** Writes the request of each waiting turn that has none yet. */
  async issue(): Promise<Question[]> {
    const turns = [...this.waiting.values()];
    const prompts = await Promise.all(turns.map((turn) => (this.stateOf(turn).issued ? undefined : turn.prompt())));
    const [folder, { store }] = [this.session.folder(), this.session];
    const readPrompt = (issued: IssuedTurn): Prompt => promptIn(store.readRequest(folder, issued.turnId), issued);
    return turns.map((turn, index) => {
      const { issued: last, next } = this.stateOf(turn);
      if (last && !next) return { issued: last, prompt: () => readPrompt(last) };
      const prompt = prompts[index] ?? readPrompt(last as IssuedTurn);
      const turnId = formatId(this.session.record(TURN_COUNT, this.count + 1));
      const heading = {
        turnId,
        purpose: turn.purpose,
        kind: turn.kind ?? "complete",
        attempt: 1,
        ...(next ?? turn.retry),
      };
      const { request, issued } = toRequest(heading, prompt);
      store.writeRequest(folder, request);
      this.session.record(stateSlot(turn), { issued });
      return { issued, prompt: () => prompt };
    });
  }

  private get count(): number {
    return this.session.recall(TURN_COUNT) ?? 0;
  }

  private stateOf<T>(turn: Turn<T>): TurnState<T> {
    return this.session.recall(stateSlot(turn)) ?? {};
  }

  private async take<T>(turn: Turn<T>, issued: IssuedTurn): Promise<TurnState<T>> {
    const folder = this.session.folder();
    const content = this.supplied.get(issued.turnId) ?? this.session.store.readResponse(folder, issued.turnId);
    if (content === undefined) return { issued };
    this.hasTakenAnswer = true;
    try {
      return this.session.record(stateSlot(turn), { value: await turn.parse(content) });
    } catch (error) {
      if (error instanceof WrongAnswer) {
        const next = { attempt: issued.attempt + 1, reason: await maskSecrets(error.message) };
        return this.session.record(stateSlot(turn), { issued, next, failureCode: error.code });
      }
      if (!(error instanceof Failure) || error.code !== "SECRET_DETECTED") throw error;
      // The turn stays open and the secret leaves the session. The other answers of this run are still taken.
      rmSync(responsePath(folder, issued.turnId), { force: true });
      this.firstFailure ??= error;
      return { issued };
    }
  }
}

function formatId(number: number): string {
  return String(number).padStart(4, "0");
}
