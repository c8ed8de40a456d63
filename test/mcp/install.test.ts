import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parseJSONC } from "confbox/jsonc";
import { parseTOML } from "confbox/toml";
import { expect, test } from "vitest";
import { repo, sandbox } from "../support/sandbox.ts";

const install = (place, ...words) => place.run(["mcp", "install", ...words, "--output", "json"]);
const actionOf = ({ json }) => json.files[0]?.action ?? json.error.message;

test.each([
  ["claude", ".mcp.json", (text) => JSON.parse(text).mcpServers],
  ["cursor", ".cursor/mcp.json", (text) => JSON.parse(text).mcpServers],
  ["codex", ".codex/config.toml", (text) => parseTOML(text).mcp_servers],
])("what is registered for %s starts a server, and a second install changes nothing", async (host, file, serversIn) => {
  const r = repo();
  expect([actionOf(await install(r, host)), actionOf(await install(r, host))]).toEqual(["created", "unchanged"]);
  const { command, args } = serversIn(r.read(file)).scha;
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd: r.dir, env: r.env }));
  expect(client.getServerVersion().name).toBe("scha");
  await client.close();
});

test("other servers and settings stay, and so do the user's additions to our entry", async () => {
  const r = repo();
  const scha = { command: "/old/scha", args: ["mcp", "--set", "review.threshold=8"], env: { A: "1" } };
  const before = { mcpServers: { other: { url: "http://127.0.0.1/" }, scha }, theme: "dark" };
  r.write(".mcp.json", `\uFEFF${JSON.stringify(before, null, "\t")}\n`.replaceAll("\n", "\r\n"));
  await install(r, "claude");
  const after = JSON.parse(r.read(".mcp.json"));
  expect(after).toMatchObject({
    mcpServers: { other: before.mcpServers.other, scha: { env: scha.env } },
    theme: "dark",
  });
  expect(after.mcpServers.scha.command).not.toBe(scha.command);
  expect(after.mcpServers.scha.args.slice(-3)).toEqual(scha.args);
  expect(r.read(".mcp.json")).toContain('\r\n\t"theme"');
});

test.each([
  '// {mine}\n{\n  "mcpServers": { // here\n    "other": { "command": "x" },\n  },\n}\n',
  '{ /* none yet */ "mcpServers": {} }',
  '{\n  // "mcpServers": {}\n}\n',
])("comments in a JSON file stay: %j", async (text) => {
  const r = repo();
  r.write(".cursor/mcp.json", text);
  expect([actionOf(await install(r, "cursor")), actionOf(await install(r, "cursor"))]).toEqual([
    "updated",
    "unchanged",
  ]);
  const after = r.read(".cursor/mcp.json");
  expect(parseJSONC(after, { allowTrailingComma: true }).mcpServers.scha.args).toContain("mcp");
  expect(after.replace(/\n {4}"(?:mcpServers|scha)":\{.*?\]\}+?,?(?= \/\/|\} \}|\n)/, "")).toBe(text);
});

test("Codex's file keeps its comments, when the entry is added and when it is mended", async () => {
  const r = repo();
  const theirs = '# mine\nmodel = "m"\n\n[mcp_servers.other] # theirs\ncommand = "x"\nargs = ["mcp"]';
  r.write(".codex/config.toml", theirs);
  await install(r, "codex");
  expect(r.read(".codex/config.toml").startsWith(`${theirs}\n\n[mcp_servers.scha]\n`)).toBe(true);

  const ours =
    "[mcp_servers.\"scha\"]\nargs = [\n  'mcp', # ] serve\n]\ncommand = '/old/scha' # old\nenabled = false\n";
  r.write(".codex/config.toml", `${ours}\n${theirs}\n`);
  expect(actionOf(await install(r, "codex"))).toBe("updated");
  expect(r.read(".codex/config.toml")).toContain(` # old\nenabled = false\n\n${theirs}\n`);
  expect(r.read(".codex/config.toml")).not.toContain("/old/scha");
});

test.each([
  ["claude", ".mcp.json", "{ not json", "Cannot merge"],
  ["claude", ".mcp.json", '{"mcpServers": []}', "not an object"],
  ["cursor", ".cursor/mcp.json", '{"mcpServers": {"scha": {"command": "else", "args": ["mcp"]}}}', "another server"],
  ["codex", ".codex/config.toml", "model = ", "not valid TOML"],
  ["codex", ".codex/config.toml", 'mcp_servers = { other = { command = "x" } }\n', "inline"],
  ["cladue", ".mcp.json", "{}", "cannot be installed"],
])("%s: %s holding %s is refused and left alone", async (host, file, text, reason) => {
  const r = repo();
  r.write(file, text);
  const refused = await install(r, host);
  expect([refused.code, actionOf(refused), r.read(file)]).toEqual([3, expect.stringContaining(reason), text]);
});

test("--user needs no repository, and goes where each client looks", async () => {
  const box = sandbox();
  box.write("home/.claude.json", JSON.stringify({ history: "x".repeat(2_000_000) }));
  await install(box, "claude", "--user");
  expect(Object.keys(JSON.parse(box.read("home/.claude.json")))).toEqual(["history", "mcpServers"]);
  await box.run(["mcp", "install", "codex", "--user"], { env: { CODEX_HOME: join(box.dir, "moved") } });
  expect(box.read("moved/config.toml")).toContain("[mcp_servers.scha]");
});
