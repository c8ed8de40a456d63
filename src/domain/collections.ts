export function inChunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Runs `make` once for each set of arguments, which are compared as text. */
export function memoized<Args extends unknown[], T>(make: (...args: Args) => T): (...args: Args) => T {
  const made = new Map<string, T>();
  return (...args) => {
    const key = args.join("\0");
    if (!made.has(key)) made.set(key, make(...args));
    return made.get(key) as T;
  };
}
