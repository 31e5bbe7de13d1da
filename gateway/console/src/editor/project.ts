import type { Schemas } from "../api/types";

export type Path = Schemas["PathStep"][];
export type Edit = Schemas["Edit"];
export type Review = Schemas["Review"];
export type Data = Record<string, unknown>;

export const isData = (value: unknown): value is Data =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const dataOf = (value: unknown): Data => (isData(value) ? value : {});

export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function valueAt(root: unknown, path: Path) {
  return path.reduce<unknown>(
    (value, step) =>
      typeof value === "object" && value !== null && Object.hasOwn(value, step)
        ? (value as Data)[step]
        : undefined,
    root,
  );
}

export const namesAt = (root: unknown, path: Path) => Object.keys(dataOf(valueAt(root, path)));

export const isWithin = (path: Path, outer: Path) => outer.every((step, depth) => path[depth] === step);

export const isSame = (one: Path, other: Path) => one.length === other.length && isWithin(one, other);

export const set = (path: Path, value: unknown): Edit => ({ kind: "set", path, value });

export const remove = (path: Path): Edit => ({ kind: "remove", path });

/** `stem`, or else the first of `stem_2`, `stem_3`… that is free. */
export function freeName(stem: string, taken: unknown[]) {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}

/** Folds a name while it is typed, so a last `_` stays for the word that is to come. */
export const snakeCase = (typed: string) =>
  typed
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")
    .replace(/^_/, "");

export const withoutSpaces = (typed: string) => typed.replace(/\s+/g, "_");
