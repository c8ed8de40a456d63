import * as fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, it } from "vitest";
import { parsePullRequestUrl, parseRemote } from "../../src/forge/access/location.ts";
import { inert } from "../../src/forge/inert.ts";

const hostname = fc.stringMatching(/^[a-z][a-z0-9]{1,8}(\.[a-z]{2,6}){0,2}$/);
const segment = fc.stringMatching(/^[A-Za-z0-9_][\w.-]{0,10}$/).filter((name) => !name.endsWith(".git"));
const path = (maxLength: number) => fc.array(segment, { minLength: 2, maxLength }).map((parts) => parts.join("/"));
const port = fc.integer({ min: 1024, max: 65_535 });
const soup = (...pieces: string[]) =>
  fc
    .array(
      fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 6 }, fc.string({ unit: "binary", maxLength: 2 })),
      { maxLength: 14 },
    )
    .map((parts) => parts.join(""));

describe("remotes", () => {
  it("give back their host and path in every spelling, and never their credentials", () => {
    fc.assert(
      fc.property(hostname, path(5), port, fc.constantFrom("", ".git", ".git/", "/"), (host, project, number, end) => {
        const ssh = { scheme: "ssh", hostname: host, port: "", path: project };
        expect(parseRemote(`git@${host.toUpperCase()}:${project}${end}`)).toEqual(ssh);
        expect(parseRemote(`${host}:/${project}${end}`)).toEqual(ssh);
        expect(parseRemote(`ssh://me@${host}:${number}/${project}${end}`)).toEqual(ssh);
        const https = { ...ssh, scheme: "https", port: `${number}` };
        expect(parseRemote(`https://me:p%40ss@${host}:${number}/${project}${end}`)).toEqual(https);
      }),
    );
  });

  it.each([
    "/srv/a/b.git",
    "../a/b",
    "./x:a/b",
    "file:///srv/a/b",
    "C:/a/b",
    "C:\\a\\b",
    "ext::ssh a/b",
    "-oProxyCommand=x:a/b",
    "host:one",
    "",
  ])("%j is on no forge", (remote) => expect(parseRemote(remote)).toBeUndefined());
});

describe("pull request URLs", () => {
  const tail = fc.constantFrom("", "/", "/files", "/diffs?view=inline", "#note_1", ".diff");
  it.each([
    ["github", "pull", 2],
    ["gitea", "pulls", 3],
    ["gitlab", "-/merge_requests", 5],
  ])("of %s give back their project and number", (shape, marker, depth) => {
    fc.assert(
      fc.property(hostname, path(depth), fc.integer({ min: 1 }), tail, (host, project, number, end) => {
        const location = { scheme: "https", hostname: host, port: "", path: project, shape };
        expect(parsePullRequestUrl(`https://${host}/${project}/${marker}/${number}${end}`)).toEqual({
          location,
          number,
        });
      }),
    );
  });

  it.each([
    "",
    "o/r#1",
    "https://h.test/o/r",
    "https://h.test/o/r/issues/1",
    "https://h.test/o/r/pull/0",
    "https://h.test/o/r/pull/1x",
    "https://h.test/o/%2e%2e%2fx/pull/1",
    "ftp://h.test/o/r/pull/1",
    `https://h.test/o/r/pull/${"9".repeat(30)}`,
  ])("%j is refused", (url) => expect(parsePullRequestUrl(url)).toBeUndefined());
});

it("no text makes a parser throw, or yield a host or path that could steer a request or a command", () => {
  const text = soup(
    "https://",
    "ssh://",
    "git@",
    "h.test",
    ":",
    "/",
    "/a",
    "..",
    "%2f",
    "%2e",
    "%",
    "-",
    "?",
    "#",
    "@",
    "\\",
    "/pull/1",
    "/-/merge_requests/2",
  );
  fc.assert(
    fc.property(fc.constantFrom("", "https://h.test/o/", "git@h.test:o/"), text, (start, rest) => {
      for (const location of [parseRemote(start + rest), parsePullRequestUrl(start + rest)?.location]) {
        expect(location?.hostname ?? "h").toMatch(/^[^-\s/@][^\s/@]*$/);
        expect(`/${location?.path ?? "o/r"}/`).not.toMatch(/[\s?#%\\]|\/\.*\//);
      }
    }),
  );
});

describe("posted text", () => {
  it("never has a command at the start of a line outside a fence, as the oldest GitLab reads them", () => {
    fc.assert(
      fc.property(
        soup("/merge", "/", "mer", "ge", "/Approve", "\r", "\n", " ", "```", "~~~", "`", "\\", "> "),
        (text) => {
          expect(
            inert(text, "typed")
              .replace(/^```.+?\n```$/gms, "")
              .trimEnd(),
          ).not.toMatch(/^\/(?:merge|approve)(?: |$)/im);
        },
      ),
    );
  });

  it.each([
    ["cc @bob, @all and @acme/core", "typed", "cc @bob, @\u200ball and @\u200bacme/core"],
    ["cc @bob and &#64;all", "comment", "cc @\u200bbob and &#64;\u200ball"],
    ["`@types/node` by me@example.test", "comment", "`@types/node` by me@example.test"],
    ["```ts\n@Input() x; // note\n/usr/bin/env\n```", "comment", "```ts\n@Input() x; // note\n/usr/bin/env\n```"],
    ["![](https://x.test/a) `vec![1]`", "comment", "!\u200b[](https://x.test/a) `vec![1]`"],
    ["\\`@all`", "comment", "\\`@\u200ball`"],
  ] as const)("%j may mention %s", (text, mentions, expected) => expect(inert(text, mentions)).toBe(expected));

  it("mentions nobody outside code, and is not changed by a second pass", () => {
    const prose = (node) => (node.type === "text" ? [node.value] : (node.children ?? []).flatMap(prose));
    fc.assert(
      fc.property(
        soup(" @all", "\n", "\n\n", "    ", "```", "~~~", "`", "\\", "> ", "- ", "<img>", "![a](b)"),
        (text) => {
          const posted = inert(text, "comment");
          expect(prose(fromMarkdown(posted)).join("\n")).not.toContain("@all");
          expect(inert(posted, "comment")).toBe(posted);
        },
      ),
    );
  });

  it.each([
    "```c++\n@Override\n/build\n```",
    "```suggestion:-0+0\n@Input() name = `a`;\n/build all\n```",
    "````md\n```\n@Override\n```\n/build\n````",
    "~~~\n@Override\n/build\n~~~",
    "1. Try:\n\n   ```java\n   @Override\n   /build\n   ```",
    "> ```\n> @Override fixes #1\n> ```",
    "Try:\n\n    @Override\n    /build",
    "Use ``@a(`b`)`` or `x | @y`, for $5",
    "```\n/merge\n>>>\n$$\n```",
    "```\n@Override\n/build",
  ])("keeps the code in %j exact", (text) => expect(inert(text, "comment")).toBe(text));

  it.each([
    ["a table's cell", "| a | b |\n|---|---|\n| `x | @all` |"],
    ["a bare link", "https://x.test/` @all `"],
    ["mathematics", "$a`$ @all `"],
    ["a footnote", "[^1]: a\n\n    @all"],
    ["GitLab's long quote", ">>>\n```\n>>>\n@all\n```"],
    ["front matter", "---\n```\n---\n@all\n```"],
    ["an HTML block", "<div>\n```\n\n@all\n```"],
    ["a tag that was defused", "<img>\n```\n\n```\n@all\n```"],
  ])("does not trust code that %s may end", (_, text) => expect(inert(text, "comment")).not.toContain("@all"));

  it.each(["does not fix #1", "Closes: o/r#2", "(**resolved** !3)", "reopens https://x.test/o/r/issues/4"])(
    "%j acts on an issue only in a description",
    (text) => {
      expect(inert(text, "comment")).toMatch(/(?:fix|Closes|resolved|reopens)\u200b/);
      expect(inert(text, "description")).toBe(text);
    },
  );

  it("is cut to fit before commands are escaped", () => {
    const posted = inert(`${"x".repeat(59_992)}\n/merge and more`, "comment");
    expect(posted.slice(-10)).toBe("\n\\/merge …");
  });
});
