import { setFlagsFromString } from "node:v8";

/**
 * V8 lets a busy process's heap grow to several times what it holds, and the server settled at 100 MB for hours of
 * idling. With these it stays near 70 MB.
 */
export function keepHeapSmall(): void {
  try {
    setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=30");
  } catch {
    // Deno 1 takes V8's flags only at its start.
  }
}
