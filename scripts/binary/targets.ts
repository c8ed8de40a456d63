import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const OUTPUT = join(ROOT, "dist-binaries");

export interface Target {
  name: string;
  /** Deno's name for it. */
  triple: string;
  /** Node's name for it, which dugite also uses. */
  platform: string;
}

export const TARGETS: Target[] = [
  { name: "linux-x64", triple: "x86_64-unknown-linux-gnu", platform: "linux-x64" },
  { name: "linux-arm64", triple: "aarch64-unknown-linux-gnu", platform: "linux-arm64" },
  { name: "macos-x64", triple: "x86_64-apple-darwin", platform: "darwin-x64" },
  { name: "macos-arm64", triple: "aarch64-apple-darwin", platform: "darwin-arm64" },
  { name: "windows-x64", triple: "x86_64-pc-windows-msvc", platform: "win32-x64" },
];

const THIS_PLATFORM = `${process.platform}-${process.arch}`;

/** Takes any of a target's three names; the default is this machine. */
export function findTarget(wanted = THIS_PLATFORM): Target {
  const target = TARGETS.find((candidate) => Object.values(candidate).includes(wanted));
  if (target) return target;
  throw new Error(`There is no target "${wanted}". Choose from: ${TARGETS.map(({ name }) => name).join(", ")}, all.`);
}

export const isThisMachine = (target: Target): boolean => target.platform === THIS_PLATFORM;

export const fileNameOf = ({ name }: Target): string =>
  `smart-commit-host-agent-${name}${name.startsWith("windows") ? ".exe" : ""}`;

export const binaryPath = (target = findTarget()): string => join(OUTPUT, fileNameOf(target));
