import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { once } from "../../domain/text.ts";

const IDLE_AFTER_MS = 1000;

/**
 * V8 lets a busy process's heap grow to several times what it holds, and keeps it while the process idles: 100 MB
 * after a few dozen commits. This slows the growth. Call the result after each call, to hand memory back once idle.
 */
export function keepHeapSmall(isIdle: () => boolean): () => void {
  // Deno takes V8's flags only at its start.
  if ("Deno" in globalThis) return () => {};
  setFlagsFromString("--expose-gc");
  const collector = once((): ((options?: object) => void) | undefined => runInNewContext("globalThis.gc"));
  const shrink = (): void => {
    if (!isIdle()) return;
    // This is what works on Node 20. Left on, the flag would cost a tenth of a large job's time.
    setFlagsFromString("--optimize-for-size");
    collector()?.();
    setFlagsFromString("--no-optimize-for-size");
    // And this on later ones.
    collector()?.({ type: "major", execution: "sync", flavor: "last-resort" });
  };
  const timer = setTimeout(shrink, IDLE_AFTER_MS).unref();
  return () => void timer.refresh();
}
