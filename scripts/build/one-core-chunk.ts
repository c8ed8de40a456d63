import { readFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import type { Plugin } from "esbuild";

const SOURCE = resolve("src");

/**
 * Puts `coreFiles`, and all that they import, into one chunk.
 *
 * esbuild makes a chunk for every distinct set of entries that reach a file, which scatters shared code over dozens of
 * files, and Node takes about a millisecond to load each. Here every entry, lazy ones too, imports the whole core, so
 * all of its files have the same set. `leanFiles` are entries that must start without it: they get their own copies
 * of what they import, so that they split nothing off it.
 */
export function oneCoreChunk(coreFiles: string[], leanFiles: string[]): Plugin {
  const lean = leanFiles.map((file) => resolve(file));
  return {
    name: "one-core-chunk",
    setup(build) {
      build.onResolve({ filter: /\.(?:ts|json)$/ }, ({ path, kind, resolveDir, importer, namespace }) => {
        const file = resolve(resolveDir, path);
        const isEntry = kind === "dynamic-import" || kind === "entry-point";
        if (!isEntry && (namespace === "lean" || lean.includes(importer))) {
          return { namespace: "lean", path: relative(".", file) };
        }
        if (!isEntry || !file.startsWith(SOURCE + sep) || lean.includes(file)) return undefined;
        return { namespace: "entry", path: relative(SOURCE, file) };
      });
      build.onLoad({ filter: /./, namespace: "lean" }, ({ path }) => ({
        contents: readFileSync(path),
        resolveDir: dirname(resolve(path)),
        loader: path.endsWith(".json") ? "json" : "ts",
      }));
      build.onLoad({ filter: /./, namespace: "entry" }, ({ path }) => {
        const target = JSON.stringify(resolve(SOURCE, path));
        const imports = coreFiles.map((file) => `import ${JSON.stringify(resolve(file))};`);
        const hasDefault = /^export default /m.test(readFileSync(resolve(SOURCE, path), "utf8"));
        const exports = (hasDefault ? ["*", "{ default }"] : ["*"]).map((names) => `export ${names} from ${target};`);
        return { resolveDir: SOURCE, contents: [...imports, ...exports].join("\n") };
      });
    },
  };
}
