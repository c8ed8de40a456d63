import { setTimeout } from "node:timers";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { ifPossible } from "../../domain/failure.ts";
import { once } from "../../domain/text.ts";

/** The first collection frees the most. V8 lets go of a few megabytes more once it has been quiet for a while. */
const SHRINK_AFTER_MS = [1000, 7000, 8000];
/** For a server that never rests. */
const MOST_CALLS_UNSHRUNK = 50;

interface DenoGlobals {
  Deno: { dlopen(path: string, symbols: object): { symbols: { malloc_trim(pad: number): number } } };
  /** Deno takes V8's flags only at its start, so only the offline build, compiled with `--expose-gc`, has it. */
  gc?(): void;
}

/**
 * V8 lets a busy process's heap grow to several times what it holds, and keeps it while the process idles. Call the
 * result after each call, to hand memory back. A limit on the growth would cost a large job a tenth of its time.
 */
export function keepHeapSmall(isIdle: () => boolean): () => void {
  const isDeno = "Deno" in globalThis;
  // The optimising compilers keep 20 MB for good, and a call spends most of its time in git.
  if (!isDeno) setFlagsFromString("--no-maglev --no-turbofan");
  let callsSinceShrink = 0;
  const shrink = (): void => {
    callsSinceShrink = 0;
    (isDeno ? shrinkOnDeno : shrinkOnNode)();
  };
  const timers = SHRINK_AFTER_MS.map((delay) => setTimeout(() => isIdle() && shrink(), delay).unref());
  return () => {
    for (const timer of timers) timer.refresh();
    // After the reply, so that only the next call can wait for it.
    if (++callsSinceShrink === MOST_CALLS_UNSHRUNK) setTimeout(shrink).unref();
  };
}

const nodeCollector = once((): ((options: object) => void) | undefined => {
  setFlagsFromString("--expose-gc");
  return runInNewContext("globalThis.gc");
});

function shrinkOnNode(): void {
  nodeCollector()?.({ type: "major", execution: "sync", flavor: "last-resort" });
}

const deno = globalThis as unknown as DenoGlobals;

const glibc = once(() =>
  process.platform === "linux"
    ? ifPossible(() => deno.Deno.dlopen("libc.so.6", { malloc_trim: { parameters: ["usize"], result: "i32" } }))
    : undefined,
);

function shrinkOnDeno(): void {
  deno.gc?.();
  // glibc keeps what was freed until it is asked.
  glibc()?.symbols.malloc_trim(0);
}
