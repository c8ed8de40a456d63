import { readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import type { Plugin } from "esbuild";

/**
 * Gives the packages that match `importers` a copy of `library` to themselves. A chunk holds every part of a shared
 * file that any entry uses, so without this a run that needs a little of the library would load all that they need.
 */
export function ownCopy(library: string, importers: RegExp): Plugin {
  const namespace = `own-${library}`;
  const copyOf = (path: string) => ({ namespace, path: relative(".", path), sideEffects: false });
  return {
    name: namespace,
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${library}(/|$)`) }, async ({ path, importer, kind, resolveDir }) =>
        importers.test(importer) ? copyOf((await build.resolve(path, { kind, resolveDir })).path) : undefined,
      );
      build.onResolve({ filter: /^\./, namespace }, ({ path, resolveDir }) => copyOf(resolve(resolveDir, path)));
      build.onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: readFileSync(path),
        resolveDir: dirname(resolve(path)),
      }));
    },
  };
}
