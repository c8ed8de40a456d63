// Cuts conda-forge's git down to what runs without Perl, in the layout that dugite expects.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { buffer } from "node:stream/consumers";
import { create } from "tar";
import { notice } from "../build/notices.ts";
import { toolCache } from "../conda.ts";

/** A record in an environment's conda-meta folder. */
interface CondaPackage {
  name: string;
  version: string;
  build: string;
  license: string;
  files: string[];
  extracted_package_dir: string;
}

const HELPERS = "libexec/git-core";
const PROGRAMS = [`${HELPERS}/git`, `${HELPERS}/git-remote-http`];
const DATA = ["ssl/cacert.pem", "share/git-core/templates/description"];
// Hooks may call `git submodule`, which is a shell script.
const SCRIPTS = ["git-submodule", "git-sh-setup", "git-sh-i18n"].map((name) => `${HELPERS}/${name}`);
// git runs its other commands from within; these it starts by name.
const LINKS = {
  "bin/git": `../${HELPERS}/git`,
  [`${HELPERS}/git-receive-pack`]: "git",
  [`${HELPERS}/git-upload-pack`]: "git",
  [`${HELPERS}/git-remote-https`]: "git-remote-http",
};

/** Returns the gzipped archive, and the licence of each package that has a file in it. */
export async function packCondaGit(installed: string, folder: string): Promise<{ archive: Buffer; notices: string[] }> {
  const prefix = realpathSync(installed);
  const place = (name: string): string => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    return join(folder, name);
  };
  const files = [...PROGRAMS, ...SCRIPTS, ...DATA, ...librariesOf(prefix)];
  for (const name of files) cpSync(realpathSync(join(prefix, name)), place(name));
  for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, place(name));
  writeFileSync(place("etc/gitconfig"), "[include]\n\tpath = /etc/gitconfig\n");

  const names = readdirSync(folder).sort();
  const archive = await buffer(create({ cwd: folder, gzip: true, portable: true, noMtime: true }, names));
  return { archive, notices: packagesOwning(prefix, files).map(packageNotice) };
}

function librariesOf(prefix: string): string[] {
  const listing = execFileSync("ldd", PROGRAMS, { cwd: prefix }).toString();
  const paths = [...listing.matchAll(/=> (.+) \(0x/g)].map(([, path = ""]) => relative(prefix, path));
  return [...new Set(paths.filter((path) => !path.startsWith("..")))];
}

function packagesOwning(prefix: string, files: string[]): CondaPackage[] {
  const records = readdirSync(join(prefix, "conda-meta")).filter((name) => name.endsWith(".json"));
  return records
    .map((name): CondaPackage => JSON.parse(readFileSync(join(prefix, "conda-meta", name), "utf8")))
    .filter((record) => record.files.some((file) => files.includes(file)));
}

function packageNotice({ name, version, build, license, extracted_package_dir: unpacked }: CondaPackage): string {
  if (!existsSync(unpacked)) {
    throw new Error(`The licence of ${name} has left micromamba's cache. Remove ${toolCache("git")} and build again.`);
  }
  const folder = join(unpacked, "info", "licenses");
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const texts = entries.filter((entry) => entry.isFile()).map((file) => readFileSync(join(file.parentPath, file.name)));
  const origin = `conda-forge's build ${build}. The recipe in that package names its source code and patches.`;
  return notice(`${name} ${version} (${license})`, origin, ...texts);
}
