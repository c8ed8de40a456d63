const LETTERS = "abtnvfr";
const FIRST_LETTERED_CODE = 7;

/** A path as git prints it, from its bytes as a latin1 string. */
export function quotePath(bytes: string): string {
  const escaped = bytes.replace(/[^ -~]|["\\]/g, (character) => {
    if (character === '"' || character === "\\") return `\\${character}`;
    const code = character.charCodeAt(0);
    return `\\${LETTERS[code - FIRST_LETTERED_CODE] ?? code.toString(8).padStart(3, "0")}`;
  });
  return escaped === bytes ? bytes : `"${escaped}"`;
}

/** The reverse of `quotePath`. It is exact for names that are not UTF-8. */
export function pathBytes(gitPath: string): string {
  if (!gitPath.startsWith('"')) return gitPath;
  return gitPath.slice(1, -1).replace(/\\([0-7]{3}|.)/g, (_, code: string) => {
    if (code.length === 3) return String.fromCharCode(Number.parseInt(code, 8));
    return LETTERS.includes(code) ? String.fromCharCode(FIRST_LETTERED_CODE + LETTERS.indexOf(code)) : code;
  });
}
