export type Token =
  | { kind: "positional"; value: string; isAfterDashes?: true }
  | { kind: "option"; name: string; rawName: string; value: string | undefined; inlineValue: boolean };

/** Splits arguments as `util.parseArgs` does with `tokens`, an option that the offline build's Deno lacks. */
export function* tokensOf(
  args: string[],
  takesValue: (name: string, next: string | undefined) => boolean,
): Generator<Token> {
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    const [, rawName, inline] = /^(-[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (rawName === undefined) {
      yield { kind: "positional", value: word };
      continue;
    }
    const name = rawName.replace(/^--/, "");
    const value = inline ?? (takesValue(name, rest[0]) ? rest.shift() : undefined);
    yield { kind: "option", name, rawName, value, inlineValue: inline !== undefined };
  }
  for (const value of rest) yield { kind: "positional", value, isAfterDashes: true };
}
