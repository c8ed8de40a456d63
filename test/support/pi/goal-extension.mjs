// Records a goal's state in the session in the form that pi-goal does.
export default function goals(pi) {
  pi.registerTool({
    name: "set_goal",
    label: "Set goal",
    description: "Set the goal's status",
    parameters: { type: "object", properties: { id: { type: "string" }, status: { type: "string" } } },
    async execute(_id, { id = "goal-1", status }) {
      pi.appendEntry("pi-goal-state", { goal: status === "cleared" ? null : { id, status } });
      return { content: [{ type: "text", text: status }], details: {} };
    },
  });
}
