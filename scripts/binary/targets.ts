import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const OUTPUT = join(ROOT, "dist-binaries");

/** `triple` is Deno's name for a target. `platform` is Node's, which dugite also uses. */
export const TARGETS = [
  { name: "linux-x64", triple: "x86_64-unknown-linux-gnu", platform: "linux-x64" },
  { name: "linux-arm64", triple: "aarch64-unknown-linux-gnu", platform: "linux-arm64" },
  { name: "macos-x64", triple: "x86_64-apple-darwin", platform: "darwin-x64" },
  { name: "macos-arm64", triple: "aarch64-apple-darwin", platform: "darwin-arm64" },
  { name: "windows-x64", triple: "x86_64-pc-windows-msvc", platform: "win32-x64" },
];

const THIS_PLATFORM = `${process.platform}-${process.arch}`;

/** Takes any of a target's three names; the default is this machine. */
export function findTarget(wanted = THIS_PLATFORM) {
  const target = TARGETS.find((candidate) => Object.values(candidate).includes(wanted));
  if (target) return target;
  throw new Error(`There is no target "${wanted}". Choose from: ${TARGETS.map(({ name }) => name).join(", ")}, all.`);
}

export const isThisMachine = (target) => target.platform === THIS_PLATFORM;

export const fileNameOf = ({ name }) => `smart-commit-host-agent-${name}${name.startsWith("windows") ? ".exe" : ""}`;

export const binaryPath = (target = findTarget()) => join(OUTPUT, fileNameOf(target));
