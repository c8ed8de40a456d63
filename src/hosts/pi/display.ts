import { stripVTControlCharacters } from "node:util";
import { firstLine } from "../../domain/text.ts";
import type { NoticeLevel, Pi, PiContext } from "./api.ts";

/** The name of our widget and of our messages in the session. */
export const CUSTOM_TYPE = "pi-committer";

const SHOWN_STEPS = 4;
/** The key as plain terminals send it, and as those with the kitty or xterm keyboard protocol do. */
const ESCAPE_KEYS = ["\x1b", "\x1b[27u", "\x1b[27;1u", "\x1b[27;1:1u", "\x1b[27;1;27~"];

interface Widget {
  step(text: string): void;
  close(): void;
}

/** Shows a commit's progress above the editor. `onEscape` returns whether pi should not see the key. */
export function openWidget({ ui }: PiContext, title: string, onEscape: () => boolean): Widget {
  const startedAt = Date.now();
  const steps: string[] = [];
  const draw = (): void => {
    const heading = `${title} · ${Math.round((Date.now() - startedAt) / 1000)}s · Esc to cancel`;
    ui.setWidget(CUSTOM_TYPE, [heading, ...steps.slice(-SHOWN_STEPS).map((step) => `  ${step}`)]);
  };
  const clock = setInterval(draw, 1000);
  const stopListening = ui.onTerminalInput((data) =>
    ESCAPE_KEYS.includes(data) ? { consume: onEscape() } : undefined,
  );
  draw();
  return {
    step(text) {
      steps.push(stripVTControlCharacters(firstLine(text)));
      draw();
    },
    close() {
      clearInterval(clock);
      stopListening();
      ui.setWidget(CUSTOM_TYPE, undefined);
    },
  };
}

/** In print and JSON mode pi drops notifications, so they go to standard error there. */
export function notify(ctx: PiContext, text: string, level: NoticeLevel): void {
  if (ctx.hasUI) ctx.ui.notify(stripVTControlCharacters(text), level);
  else process.stderr.write(`${text}\n`);
}

/** Says why a commit left its usual path. It is kept in the session file, and the model does not see it. */
export function diagnose(pi: Pi, ctx: PiContext, text: string): void {
  pi.appendEntry(`${CUSTOM_TYPE}-diagnostic`, { message: `DIAG: ${text}` });
  notify(ctx, `DIAG: ${text}`, "warning");
}
