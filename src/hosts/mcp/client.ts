import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Root,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { ifPossible } from "../../domain/failure.ts";

/** What each request of the 2026 protocol says about its client. The SDK checks these, but does not type them. */
interface Envelope {
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
  [CLIENT_INFO_META_KEY]?: Implementation;
}

const envelopeOf = ({ envelope = {} }: ServerContext["mcpReq"]): Envelope => envelope;

export function clientName(server: Server, { mcpReq }: ServerContext): string {
  return (envelopeOf(mcpReq)[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name ?? "";
}

const PATIENCE_MS = 5000;

const foldersOf = (roots: Root[]): string[] => roots.flatMap(({ uri }) => ifPossible(() => fileURLToPath(uri)) ?? []);

/** The protocol of 2025: asks the client for its roots at the first call, and again when they may have changed. */
export function followRoots(server: Server): () => Promise<string[]> {
  let known: Promise<string[]> | undefined;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    known = undefined;
  });
  const ask = async (): Promise<string[]> => {
    const { roots } = await server.listRoots(undefined, { timeout: PATIENCE_MS }).catch(() => {
      known = undefined;
      return { roots: [] };
    });
    return foldersOf(roots);
  };
  return () => {
    const capability = server.getClientCapabilities()?.roots;
    if (!capability) return Promise.resolve([]);
    if (!capability.listChanged) return ask();
    known ??= ask();
    return known;
  };
}

/** The protocol of 2026: a server cannot ask, so its result has the client repeat the call with its roots. */
export function rootsInRequest({ mcpReq }: ServerContext): string[] | InputRequiredResult {
  if (!envelopeOf(mcpReq)[CLIENT_CAPABILITIES_META_KEY]?.roots) return [];
  if (!mcpReq.inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  const response = inputResponse(mcpReq.inputResponses, "roots");
  return response.kind === "roots" ? foldersOf(response.roots) : [];
}
