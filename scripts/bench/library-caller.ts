// A program that uses the library for one job. With a plan it answers the pause, and prints how many bytes it was shown.
import { run } from "../../dist/index.js";
import { answerBrief } from "./answers.ts";

const { command, flags, plan } = JSON.parse(process.argv[2]);
let shown = 0;
const answer = ({ brief }) => {
  shown += Buffer.byteLength(brief);
  return answerBrief(brief, plan);
};
const { exitCode, result } = await run(command, flags, { answer: plan && answer });
console.log(plan && exitCode === 0 ? shown : JSON.stringify(result));
process.exitCode = exitCode;
