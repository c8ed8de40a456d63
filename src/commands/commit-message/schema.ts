import * as z from "zod/mini";
import { MESSAGE_SOURCES } from "../../domain/message/names.ts";
import { optionalText, resultSchema } from "../../engine/envelope.ts";

const fields = z.object({
  repositoryPath: optionalText,
  commitMessage: optionalText,
  commitMessageSource: z.nullable(z.enum(MESSAGE_SOURCES)),
  summarizedFiles: z.array(z.string()),
});

export type MessageFields = z.infer<typeof fields>;
export const schema = resultSchema(["generated"], fields);
