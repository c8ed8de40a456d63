import { basename } from "node:path";
import { runtimeError } from "../domain/failure.ts";
import { tryLock } from "../system/lock.ts";
import { createSessionFolder, lockSession } from "./folder.ts";
import { INTENT, Journal } from "./journal.ts";
import type { EffectSlot, Slot } from "./slot.ts";
import type { SessionStore } from "./store.ts";

/** Unwinds a command that waits for answers. */
export class Pause extends Error {}

interface Effect<T> {
  /**
   * Called when an earlier run began this effect and recorded no outcome. Returns undefined if it did not happen.
   * An effect that is harmless to repeat needs none.
   */
  probe?(): Promise<T | undefined>;
  act(): Promise<T>;
}

/**
 * The memory of one command across its runs. A resume runs the command again from the top, and each step that has a
 * record returns it instead of happening twice.
 */
export class Session {
  /** Set by a pause and never cleared, so that no `catch` can carry on past one. */
  paused = false;
  /** Unique to this session and the same on every resume. */
  readonly id: string;
  debug: (message: string) => void = () => {};
  readonly store: SessionStore;
  private readonly journal: Journal;
  private location: string | undefined;
  private readonly create: () => string;
  private release: (() => void) | undefined;

  private constructor(
    store: SessionStore,
    journal: Journal,
    location: string | undefined,
    create: () => string,
    release?: () => void,
  ) {
    this.store = store;
    this.journal = journal;
    this.location = location;
    this.create = create;
    this.release = release;
    if (!journal.has("id")) journal.set("id", `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 10)}`);
    this.id = journal.get("id") as string;
  }

  /** Nothing is written until the first pause or effect. */
  static start(store: SessionStore, base: () => string, manifest: object): Session {
    const session: Session = new Session(store, new Journal(), undefined, () => {
      const folder = createSessionFolder(base());
      session.release = tryLock(`${folder}/lock`);
      store.create(folder, manifest, session.journal);
      return folder;
    });
    return session;
  }

  static async resume(store: SessionStore, folder: string): Promise<Session> {
    const release = await lockSession(folder);
    try {
      return new Session(store, store.openJournal(folder), folder, () => folder, release);
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Null while nothing has been written. */
  get path(): string | null {
    return this.location ?? null;
  }

  /** The session's folder, created on first use. */
  folder(): string {
    this.location ??= this.create();
    return this.location;
  }

  recall<T>({ key }: Slot<T> | EffectSlot<T>): T | undefined {
    return this.journal.get(key);
  }

  record<T>({ key }: Slot<T>, value: NoInfer<T>): T {
    return this.journal.set(key, value);
  }

  /** Looks at the world once; later runs get the same value. */
  async read<T>(slot: Slot<T>, look: () => NoInfer<T> | Promise<NoInfer<T>>): Promise<T> {
    return this.journal.has(slot.key) ? (this.recall(slot) as T) : this.record(slot, await look());
  }

  /** Changes the world once, even if the process dies at any point. */
  async effect<T>(slot: EffectSlot<T>, { probe, act }: Effect<NoInfer<T>>): Promise<T> {
    if (this.paused) throw new Pause();
    const known = await this.recover(slot, probe);
    this.debug(`${slot.key}: ${known === undefined ? "acting" : "done by an earlier run"}`);
    if (known !== undefined) return known;
    const folder = this.folder();
    if (!this.journal.isDurable) {
      throw runtimeError(
        `The session ${basename(folder)} can no longer be written.`,
        "Free some disk space, then resume.",
      );
    }
    this.journal.set(INTENT + slot.key, true);
    return this.journal.set(slot.key, await act());
  }

  /** The outcome of an effect, if it has happened. Never acts. */
  async recover<T>({ key }: EffectSlot<T>, probe: Effect<NoInfer<T>>["probe"]): Promise<T | undefined> {
    if (this.journal.has(key)) return this.journal.get(key);
    const found = this.journal.has(INTENT + key) ? await probe?.() : undefined;
    return found === undefined ? undefined : this.journal.set(key, found);
  }

  close(): void {
    this.release?.();
  }
}
