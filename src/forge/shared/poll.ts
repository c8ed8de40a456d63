import { setTimeout as sleep } from "node:timers/promises";

const DELAYS_MS = [100, 200, 400, 800, 1500, 2000, 2000, 3000];

/** Forges finish some work in the background. Looks again for up to ten seconds, and returns the last look regardless. */
export async function poll<T>(
  look: () => Promise<T>,
  isSettled: (value: T) => boolean,
  mostLooks = DELAYS_MS.length,
): Promise<T> {
  let value = await look();
  for (const delay of DELAYS_MS.slice(0, mostLooks)) {
    if (isSettled(value)) break;
    await sleep(delay);
    value = await look();
  }
  return value;
}

/** Sends a write again while the forge refuses it as too early. A refused write changed nothing. */
export async function whenReady<T>(write: () => Promise<T>, isTooEarly: (error: unknown) => boolean): Promise<T> {
  for (const delay of DELAYS_MS) {
    try {
      return await write();
    } catch (error) {
      if (!isTooEarly(error)) throw error;
    }
    await sleep(delay);
  }
  return write();
}
