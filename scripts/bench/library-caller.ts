// A program that uses the library for one call. It prints how many bytes it was shown if it answered, else the result.
import { answerBrief } from "./answers.ts";
import type { Call } from "./call.ts";

const [library = "", call = ""] = process.argv.slice(2);
const { run } = await import(library);
const { command, flags, answers }: Call = JSON.parse(call);
let shown = 0;
function answer({ brief }: { brief: string }): unknown {
  shown += Buffer.byteLength(brief);
  return answerBrief(brief, answers ?? {});
}
const { exitCode, result } = await run(command, flags, { answer: answers && answer });
console.log(answers && exitCode === 0 ? shown : JSON.stringify(result));
process.exitCode = answers && shown === 0 ? 1 : exitCode;
