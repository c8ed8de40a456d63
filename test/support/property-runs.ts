import * as fc from "fast-check";

// `npm test` is seeded and quick. `npm run fuzz` draws a new seed and runs far longer.
fc.configureGlobal(import.meta.env.MODE === "fuzz" ? { numRuns: 20_000 } : { seed: 20_270_102, numRuns: 200 });
