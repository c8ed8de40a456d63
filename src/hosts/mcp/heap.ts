import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { once } from "../../domain/text.ts";

const IDLE_AFTER_MS = 1000;

/**
 * V8 lets a busy process's heap grow to several times what it holds, and keeps it while the process idles: 100 MB
 * after a few dozen commits. Call the result after each call, to hand memory back once idle.
 */
export function keepHeapSmall(isIdle: () => boolean): () => void {
  // Deno takes V8's flags only at its start.
  if ("Deno" in globalThis) return () => {};
  const collector = once((): ((options: object) => void) | undefined => {
    setFlagsFromString("--expose-gc");
    const collect = runInNewContext("globalThis.gc");
    // V8 refuses cached bytecode under other flags.
    setFlagsFromString("--no-expose-gc");
    return collect;
  });
  const shrink = (): void => {
    if (isIdle()) collector()?.({ type: "major", execution: "sync", flavor: "last-resort" });
  };
  const timer = setTimeout(shrink, IDLE_AFTER_MS).unref();
  return () => void timer.refresh();
}
