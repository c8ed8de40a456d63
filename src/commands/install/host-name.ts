import { configError } from "../../domain/failure.ts";
import { didYouMean } from "../../domain/nearest.ts";
import { shorten } from "../../domain/text.ts";

/** `refusal` starts the error for any other name, as in "There are no hooks". */
export function hostNamed<Host extends string>(typed: string, hosts: readonly Host[], refusal: string): Host {
  const host = hosts.find((name) => name === typed.toLowerCase());
  if (host) return host;
  const hint = `${didYouMean(typed, hosts)} The hosts are ${hosts.join(", ")}.`;
  throw configError(`${refusal} for "${shorten(typed, 60)}".`, hint.trim());
}
