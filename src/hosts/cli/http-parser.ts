/**
 * Node's HTTP parser is WebAssembly. Optimising it takes 30 MB, and the exit waits for that, which adds a tenth to a
 * short run. V8 reads these flags when the first request creates the parser. They are then put back, since V8 refuses
 * cached bytecode under other flags.
 */
export function leaveHttpParserUnoptimised(): void {
  if ("Deno" in globalThis) return;
  const { fetch } = globalThis;
  globalThis.fetch = async (...args) => {
    const { setFlagsFromString } = await import("node:v8");
    setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
    try {
      return await fetch(...args);
    } finally {
      setFlagsFromString("--wasm-dynamic-tiering --wasm-tier-up");
      globalThis.fetch = fetch;
    }
  };
}
