import type { components } from "./schema";

/** The gateway's JSON. `npm run types` generates it from the Rust types. */
export type Schemas = components["schemas"];

export type Blueprint = Schemas["Blueprint"];
export type Conversation = Schemas["Conversation"];
export type Figures = Schemas["Figures"];
export type Finding = Schemas["Finding"];
export type Flow = Schemas["Flow"];
export type Gate = Schemas["Gate"];
export type Message = Schemas["Message"];
export type NodeKind = Schemas["NodeKind"];
export type PartyKind = Schemas["PartyKind"];
export type Session = Schemas["Session"];
export type Sort = Schemas["Sort"];
export type Way = Schemas["Way"];
