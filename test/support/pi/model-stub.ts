import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? ""));

/** One commit for each file of a plan, or one message. */
function usualAnswer(brief) {
  const tasks = [...brief.matchAll(/^## (\d{4}) ([\w-]+)/gm)];
  const files = [...new Set(brief.match(/\b[a-z]\.txt\b/g))];
  const commits = files.map((file) => ({ message: `feat: add ${file}`, changes: [file] }));
  const answerTo = (purpose) => (purpose === "commit-plan" ? { commits } : "feat: add the file");
  return JSON.stringify(Object.fromEntries(tasks.map(([, id, purpose]) => [id, answerTo(purpose)])));
}

/**
 * A chat completions server on loopback. In the conversation it makes the tool calls in `replies`, one list for each
 * reply, and then says "Done." A request with no tools is a brief: it waits for `gate`, and `answer` may throw.
 */
export async function startModelStub() {
  const stub = { replies: [], conversation: [], briefs: [], gate: Promise.resolve(), answer: usualAnswer };

  async function reply({ model, messages, tools, reasoning_effort }) {
    const text = textOf(messages.at(-1));
    if (!tools?.length) {
      stub.briefs.push({ model, text, effort: reasoning_effort });
      await stub.gate;
      return { content: stub.answer(text) };
    }
    const turn = stub.conversation.push(text);
    const calls = stub.replies.shift()?.map(([name, args], index) => ({
      index,
      id: `call-${turn}-${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    return calls ? { tool_calls: calls } : { content: "Done." };
  }

  const server = createServer(async (request, response) => {
    try {
      const delta = await reply(await json(request));
      const choices = [{ index: 0, delta, finish_reason: delta.tool_calls ? "tool_calls" : "stop" }];
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(`data: ${JSON.stringify({ id: "stub", choices })}\n\ndata: [DONE]\n\n`);
    } catch ({ message }) {
      response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return Object.assign(stub, {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    /** Keeps briefs waiting until the returned function is called. */
    hold() {
      let open: () => void;
      stub.gate = new Promise((resolve) => {
        open = resolve;
      });
      return open;
    },
    close: () => server.close().closeAllConnections(),
  });
}
