import { accessSync, constants } from "node:fs";

export function mayAccess(path: string | Buffer, right: "write" | "execute"): boolean {
  try {
    accessSync(path, right === "write" ? constants.W_OK : constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
