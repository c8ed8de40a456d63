import { configError } from "../../domain/failure.ts";
import { hintAmong } from "../../domain/nearest.ts";
import { shorten } from "../../domain/text.ts";

/** `refusal` starts the error for any other name, as in "There are no hooks". */
export function hostNamed<Host extends string>(typed: string, hosts: readonly Host[], refusal: string): Host {
  const host = hosts.find((name) => name === typed.toLowerCase());
  if (host) return host;

  throw configError(`${refusal} for "${shorten(typed, 60)}".`, hintAmong(typed, hosts, "The hosts are"));
}
