export * from "./client";
export { ClientError, type Socket, type SocketClass } from "./connection";
export type * from "./content";
export * from "./frames";
export type * from "./level-events";
export * from "./motion";
export type { MotionKind, Point, Shape, Skill } from "./records";
export * from "./view";
