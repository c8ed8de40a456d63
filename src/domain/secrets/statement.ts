import { closeOf, lineBefore, matchAt, pastQuote, type Token, tokenAt } from "./tokens.ts";

/** A place where a statement may give a name its value. */
export interface Slot {
  start: number;
  /** Known for a quoted string. An unquoted value ends where its shape does. */
  end?: number;
  /** "spaced" has only white space between name and value, which prose has too. */
  form: "quoted" | "bare" | "spaced";
}

/** Words that hand the name's value on: `or "…"`, `.orElse("…")`, `default="…"`, `return "…"`. */
const PASSES_VALUE_ON =
  /^(?:or|else|to|is|eq|equals|set|return|lazy|fallback|data|(?:unwrap_|get)?or_?(?:else|default)?|default(?:_?value|To)?|val(?:ue)?)$/i;
/** The argument of `getSecret("…")` says which secret, and is none itself. */
const LOOKS_UP = /^(?:get|fetch|find|load|read|lookup|delete|describe)/i;
/** Follows a word or string that is itself a name. */
const OWN_OPERATOR = /[ \t]*(?::?=(?!=)|:(?![:-]))/y;
const GOES_ON = /[ \t]*(?:\|\||\?[?:]|[.={])/y;
const BLOCK_SCALAR = /[ \t]*[|>][+-]?(?=\r?\n)/y;
const ELEMENT_CONTENT = /(?:\s+[\w:.-]{1,40}=\\?"[^"<>\n]{0,100}"){0,6}>\s{0,100}/y;
const MOST_TOKENS = 48;

/**
 * Follows the statement that holds a name, up to `limit`, and lists the places that take the name's value.
 * Types, calls, brackets and defaults are read through. A value that another name claims is passed over.
 */
export function slotsAfter(text: string, name: { start: number; end: number }, limit: number): Slot[] {
  return new Statement(text, name.start, name.end).read(limit);
}

/** `"…" == password`, `"…".equals(password)` and Swift's `setValue("…", forKey: "password")`. */
const VALUE_FIRST = /["']([^\s"']{10,})["'](?: ?[!=]==? ?|\.equals\(|, for\w+: ?")[\w$.]*$/d;

/** The place of a value that stands before its name. */
export function slotBefore(text: string, nameStart: number): Slot | undefined {
  const before = lineBefore(text, nameStart);
  const [from, to] = VALUE_FIRST.exec(before)?.indices?.[1] ?? [];
  const lineStart = nameStart - before.length;
  return from && to ? { start: lineStart + from, end: lineStart + to, form: "quoted" } : undefined;
}

class Statement {
  private readonly slots: Slot[] = [];
  private readonly text: string;
  private readonly name: string;
  private readonly before: string;
  private readonly isNameQuoted: boolean;
  private at: number;
  /** Undefined while nothing but the name has been read. */
  private previous: Token | undefined;
  /** Brackets opened since the name. Below zero, those around the name have closed. */
  private depth = 0;
  /** A literal here would be the name's value. */
  private isBound = false;
  private isAssigned = false;
  /** An unquoted value may start here. Further into an expression, such text is code. */
  private takesBareValue = false;
  private wordsInARow = 0;

  constructor(text: string, start: number, end: number) {
    this.text = text;
    this.name = text.slice(start, end);
    this.before = lineBefore(text, start);
    this.at = pastQuote(text, end);
    this.isNameQuoted = this.at > end;
  }

  read(limit: number): Slot[] {
    this.enterElement();
    for (let count = 0; count < MOST_TOKENS && this.at < limit; count++) {
      const token = tokenAt(this.text, this.at);
      if (!token) break;
      const isAfterSpace = token.start > this.at;
      this.at = token.end;
      if (token.kind === "filler") continue;
      this.noteBareValue(token, isAfterSpace);
      if (!this.take(token)) break;
      this.wordsInARow = token.kind === "word" && !PASSES_VALUE_ON.test(token.text) ? this.wordsInARow + 1 : 0;
      this.previous = token;
    }
    return this.slots;
  }

  /** `<password>…` and `<string name="password">…` */
  private enterElement(): void {
    const content = matchAt(ELEMENT_CONTENT, this.text, this.at);
    if (!content || !/<[\w:.-]*$|<[\w:.-]+ [^<>]*["'.]$/.test(this.before)) return;
    this.at += content.length;
    this.isBound = this.takesBareValue = true;
  }

  private noteBareValue(token: Token, isAfterSpace: boolean): void {
    if (token.kind === "newline") return;
    if (token.kind !== "quote") {
      if (this.takesBareValue) this.slots.push({ start: token.start, form: "bare" });
      else if (!this.previous && isAfterSpace) this.slots.push({ start: token.start, form: "spaced" });
    }
    // A dash starts an item of a list.
    this.takesBareValue &&= token.text === "-" && this.text[token.end] === " ";
  }

  /** False once the statement has ended. */
  private take(token: Token): boolean {
    switch (token.kind) {
      case "newline":
        return this.takeLineEnd(token);
      case "quote":
        return this.takeString(token);
      case "operator":
        this.takeOperator(token);
        return true;
      case "word":
        this.takeWord(token);
        return true;
      case "open":
        this.takeOpener(token);
        return true;
      case "close":
        if (--this.depth < 0 || !this.isAssigned) this.isBound = false;
        return this.depth > -3;
      default:
        return this.takePunctuation(token);
    }
  }

  private takeOperator({ text, end }: Token): void {
    const isColon = text === ":" || (text === "?:" && !this.previous);
    // Further on, a colon belongs to a conditional, a label or a URL.
    if (isColon && this.previous && this.previous.text !== "]") return;
    this.isBound = true;
    this.takesBareValue = text === ":-" || (!this.isAssigned && !/^[!=]=/.test(text));
    this.isAssigned ||= !isColon;
    this.at += matchAt(BLOCK_SCALAR, this.text, end)?.length ?? 0;
  }

  private takeOpener({ text, end }: Token): void {
    if (!this.previous) this.isBound = text === "{" || (text === "(" && !LOOKS_UP.test(this.name));
    // A block that gives a default: `ENV.fetch("API_KEY") { "…" }`.
    else if (text === "{" && this.depth === -1) this.isBound ||= tokenAt(this.text, end)?.kind === "quote";
    this.depth++;
  }

  private takeWord(word: Token): void {
    const operator = matchAt(OWN_OPERATOR, this.text, word.end);
    if (PASSES_VALUE_ON.test(word.text)) {
      this.isBound = true;
    } else if (operator && this.previous?.text !== "?" && !this.isType(operator)) {
      this.yieldTo(operator);
    }
  }

  /** Tells `apiKey: string = …` and `var apiKey string = …` from `token.id = …` and `<input password id=…`. */
  private isType(operator: string): boolean {
    if (this.isAssigned || this.isNameQuoted || this.depth !== 0 || operator.endsWith(":")) return false;
    return this.previous?.kind !== "newline" && (this.isBound || (operator !== "=" && this.previous?.text !== "."));
  }

  /** What follows the operator is another name's, unless it is a shell or Spring default: `${OTHER:…}`. */
  private yieldTo(operator: string): void {
    this.at += operator.length;
    this.takesBareValue = this.isBound &&= this.previous?.text === "{" && this.text[this.previous.start - 1] === "$";
  }

  private takeString(quote: Token): boolean {
    const close = closeOf(this.text, quote);
    // One word may stand before a string, as a function does in a shell. More words are prose.
    const isValue = !this.previous || (this.isBound && this.wordsInARow <= (this.isAssigned ? 2 : 0));
    if (!close) {
      if (isValue) this.slots.push({ start: pastLineBreak(this.text, quote), form: "bare" });
      return false;
    }
    this.at = close.end;
    const operator = matchAt(OWN_OPERATOR, this.text, close.end);
    if (operator && (this.depth > 0 || !this.isAssigned) && this.previous?.text !== "?") {
      if (!PASSES_VALUE_ON.test(this.text.slice(quote.end, close.contentEnd))) this.yieldTo(operator);
    } else if (isValue) {
      this.slots.push({ start: quote.end, end: close.contentEnd, form: "quoted" });
    }
    return true;
  }

  private takePunctuation({ text }: Token): boolean {
    // The name was part of an address or a path.
    if (!this.previous && (text === "@" || text === "/")) return false;
    if (text === ";" || text === "&&") this.isBound = false;
    if (text === ";") return this.depth > 0;
    if (text !== "," || this.depth > 0) return true;
    // `user, password = "…", "…"`
    if (this.previous) return this.isAssigned && /^\s*\w+, ?$/.test(this.before);
    // `setenv("API_KEY", …)`, `set :api_key, …`, `{api_key, …}` and `put(API_KEY, …)` pass a name. `log(token, …)` passes a value.
    this.isBound = this.isNameQuoted || /[:{]$/.test(this.before) || !/[a-z]/.test(this.name);
    return this.isBound;
  }

  private takeLineEnd({ end }: Token): boolean {
    const { kind, text } = this.previous ?? {};
    if (this.takesBareValue) {
      // Otherwise the value is empty, and the next line is the next setting.
      const indent = /^[ \t]*/.exec(this.before)?.[0].length ?? 0;
      this.takesBareValue = (matchAt(/[ \t]*(?:- )?/y, this.text, end)?.length ?? 0) > indent;
      return this.takesBareValue || tokenAt(this.text, end)?.kind === "quote";
    }
    return kind === "operator" || kind === "open" || text === "," || matchAt(GOES_ON, this.text, end) !== undefined;
  }
}

/** Where the content of a string of several lines starts. */
function pastLineBreak(text: string, quote: Token): number {
  return (
    quote.end + (quote.text.length > 1 || quote.text === "`" ? (matchAt(/\s*/y, text, quote.end)?.length ?? 0) : 0)
  );
}
