import { join } from "node:path";
import type { Compile } from "./bytecode-cache.ts";

type Module = { exports: unknown };
type Load = (name: string) => unknown;
type Script = (module: Module, require: Load, filename: string) => void;

/** Loads the CommonJS twin of a chunk, and later whatever that asks for, as `require` would but through `compile`. */
export function loadScript<T>(entry: string, compile: Compile): T {
  const loaded = new Map<string, Module>();
  const load: Load = (name) => {
    if (!name.startsWith("./")) return require(name);
    let module = loaded.get(name);
    if (!module) {
      module = { exports: {} };
      loaded.set(name, module);
      const path = join(__dirname, name.replace(/\.js$/, ".cjs"));
      (compile(path).runInThisContext() as Script)(module, load, path);
    }
    return module.exports;
  };
  return load(entry) as T;
}
