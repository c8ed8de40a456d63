/** A place in the journal, with the type of what it holds. Values are JSON, and never undefined. */
export interface Slot<T> {
  key: string;
  isEffect?: false;
  /** Never set: it only carries the type. */
  holds?: T;
}

/** Holds the outcome of a write to the outside, so only `session.effect` can fill it. */
export interface EffectSlot<T> extends Omit<Slot<T>, "isEffect"> {
  isEffect: true;
}

export const slot = <T>(key: string): Slot<T> => ({ key });
export const effectSlot = <T>(key: string): EffectSlot<T> => ({ key, isEffect: true });
