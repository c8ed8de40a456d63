import { WrongAnswer } from "../prompt.ts";

/** Passes each message of a plan through `accept`, in place. A refusal says which commit it is about. */
export async function acceptMessages(
  commits: { message?: string }[],
  accept: (message: string) => Promise<string>,
): Promise<void> {
  for (const [index, commit] of commits.entries()) {
    if (commit.message === undefined) continue;
    commit.message = await accept(commit.message).catch((error: unknown) => {
      throw error instanceof WrongAnswer
        ? new WrongAnswer(`Commit ${index + 1}: ${error.message}`, "COMMIT_MESSAGE_INVALID")
        : error;
    });
  }
}
