export const TOOLS = {
  grab: { key: "1", help: "Drag anything, and flick to throw. Click a puppet to look inside." },
  poke: { key: "2", help: "Click a puppet to poke it." },
  shove: { key: "3", help: "Click to push something away from you." },
  burn: { key: "4", help: "Click to hold a flame to a puppet, an object or a rope." },
  cut: { key: "5", help: "Click a puppet or a rope to cut it." },
  shoot: { key: "6", help: "Click to shoot." },
  sever: { key: "7", help: "Click an arm or a leg to take it off." },
  goal: { key: "8", help: "Click a puppet, then the place that it should want." },
  pin: { key: "9", help: "Click something to hold it where it is." },
  rope: { key: "0", help: "Click two things, or a thing and the scenery." },
  use: { key: "U", help: "Click an object to switch it or light it." },
  delete: { key: "X", help: "Click a puppet, an object, a loose limb, a pin or a rope." },
} as const;

export type ToolName = keyof typeof TOOLS;
export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];
export const TOOLS_WITH_STRENGTH: readonly unknown[] = ["shove", "burn", "cut", "shoot"] satisfies ToolName[];
/** The links that each tool can pick. The others go through to what is behind. */
export const LINKS_BY_TOOL: Partial<Record<ToolName, readonly ("rope" | "pin")[]>> = {
  burn: ["rope"],
  cut: ["rope"],
  shoot: ["rope"],
  sever: ["rope"],
  delete: ["rope", "pin"],
};
