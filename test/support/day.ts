import * as fc from "fast-check";

/** Options for a property that starts many processes in each run: seeded and few, or many under `npm run fuzz`. */
export function slowProperty(numRuns) {
  return { numRuns: import.meta.env.MODE === "fuzz" ? numRuns * 25 : numRuns, endOnFailure: true };
}

/** Random steps, drawn by weight, each with two numbers that choose its file and its line. */
export function stepsOf(weights, length) {
  const name = fc.constantFrom(...Object.entries(weights).flatMap(([step, weight]) => Array(weight).fill(step)));
  return fc.noBias(fc.array(fc.tuple(name, fc.nat(1000), fc.nat(1000)), { minLength: length, maxLength: length }));
}

/** Runs a git command that may well be refused in the state at hand. Returns whether it worked. */
export function tryTo(r, ...args) {
  try {
    r.git(...args);
    return true;
  } catch {
    return false;
  }
}
