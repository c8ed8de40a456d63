// The part of pi's extension interface that we use. Declaring it here keeps pi out of our dependencies.

export interface PiModel {
  provider: string;
  id: string;
}

interface ContentBlock {
  type: string;
  text?: string;
  /** Of a tool call. */
  id?: string;
  name?: string;
  arguments?: Record<string, unknown>;
}

interface PiMessage {
  role: string;
  content: string | ContentBlock[];
  stopReason?: string;
  errorMessage?: string;
  usage?: unknown;
  /** Of a tool result. */
  toolCallId?: string;
  isError?: boolean;
}

export interface SessionEntry {
  type: string;
  customType?: string;
  data?: unknown;
  message?: PiMessage;
}

export type NoticeLevel = "info" | "warning" | "error";

export interface PiContext {
  cwd: string;
  hasUI: boolean;
  model: PiModel | undefined;
  /** Set while the agent is running. */
  signal: AbortSignal | undefined;
  sessionManager: { getBranch(): SessionEntry[]; getEntries(): SessionEntry[] };
  modelRegistry: {
    getAvailable(): PiModel[];
    streamSimple(
      model: PiModel,
      context: { systemPrompt: string; messages: (PiMessage & { timestamp: number })[] },
      options: { signal: AbortSignal; reasoning?: string },
    ): { result(): Promise<PiMessage> };
  };
  ui: {
    notify(message: string, level: NoticeLevel): void;
    select(title: string, options: string[]): Promise<string | undefined>;
    setWidget(key: string, lines: string[] | undefined): void;
    onTerminalInput(listener: (data: string) => { consume: boolean } | undefined): () => void;
  };
}

export interface ToolResult {
  content: { type: "text"; text: string }[];
  details: unknown;
  isError: boolean;
}

interface PiTool<Parameters> {
  name: string;
  label: string;
  description: string;
  promptSnippet: string;
  promptGuidelines: string[];
  /** A JSON Schema. */
  parameters: object;
  executionMode: "sequential";
  execute(
    id: string,
    parameters: Parameters,
    signal: AbortSignal | undefined,
    onUpdate: unknown,
    ctx: PiContext,
  ): Promise<ToolResult>;
}

interface PiEvents {
  session_start: unknown;
  session_shutdown: unknown;
  tool_result: { toolName: string; isError: boolean };
  agent_start: unknown;
  turn_end: unknown;
  agent_end: { messages: PiMessage[] };
}

export interface Pi {
  on<Name extends keyof PiEvents>(event: Name, handler: (event: PiEvents[Name], ctx: PiContext) => unknown): void;
  registerCommand(
    name: string,
    command: { description: string; handler(text: string, ctx: PiContext): Promise<void> },
  ): void;
  getCommands(): { name: string }[];
  getAllTools(): { name: string }[];
  registerTool<Parameters>(tool: PiTool<Parameters>): void;
  sendMessage(
    message: { customType: string; content: string; display: boolean },
    options: { deliverAs: "followUp"; triggerTurn: boolean },
  ): unknown;
  appendEntry(customType: string, data: unknown): void;
  appendUsage?(record: { kind: string; provider: string; model: string; usage: unknown }): void;
}
