import { stringifyJSON } from "confbox/json";
import { parseJSONC } from "confbox/jsonc";
import { ifPossible } from "../../domain/failure.ts";
import { isRecord } from "../../domain/text.ts";
import { parseSettings, type Settings, unreadable } from "../install/json-settings.ts";
import { isSameData, type LaunchOver, SERVER_NAME } from "./entry.ts";

const NEW_FILE = '{\n  "mcpServers": {}\n}\n';

/** The `mcpServers` format of Claude Code and Cursor. */
export function withJsonServer(text: string, path: string, launchOver: LaunchOver): string {
  const isStrict = ifPossible(() => JSON.parse(text)) !== undefined;
  const commented = isStrict ? undefined : parseCommented(text);
  const settings = commented ?? parseSettings(text.trim() ? text : NEW_FILE, path);
  const servers = settings.mcpServers ?? {};
  if (!isRecord(servers)) throw unreadable(path, '"mcpServers" is not an object');
  const earlier = servers[SERVER_NAME] as object | undefined;
  const entry = { ...(earlier ?? { type: "stdio" }), ...launchOver(earlier) };
  if (isSameData(earlier, entry)) return text;
  const added = settings.mcpServers ? { [SERVER_NAME]: entry } : { mcpServers: { [SERVER_NAME]: entry } };
  Object.assign(settings, { mcpServers: { ...servers, [SERVER_NAME]: entry } });
  if (!commented) return stringifyJSON(settings);

  // Writing the parsed file back would lose its comments, so the member goes in after whichever brace proves right.
  const member = JSON.stringify(added).slice(1, -1);
  for (const { index } of text.matchAll(/\{/g)) {
    for (const comma of ["", ","]) {
      const edited = `${text.slice(0, index + 1)}\n    ${member}${comma}${text.slice(index + 1)}`;
      if (isSameData(parseCommented(edited), settings)) return edited;
    }
  }
  throw unreadable(path, `its ${SERVER_NAME} entry is out of date, and rewriting it would lose the file's comments`);
}

function parseCommented(text: string): Settings | undefined {
  const settings = ifPossible(() => parseJSONC(text, { allowTrailingComma: true }));
  return isRecord(settings) ? settings : undefined;
}
