import type { Schemas } from "../../api/types";
import { isData, type Path } from "../project";

/** As much of JSON Schema as the project format uses. */
export interface Schema {
  $ref?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  type?: string | string[];
  const?: string;
  enum?: string[];
  examples?: string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  propertyNames?: unknown;
  items?: Schema;
  definitions?: Record<string, Schema>;
}

/** One of the ways in which a value may be written. */
export interface Shape {
  kind: "text" | "number" | "boolean" | "null" | "word" | "list" | "record" | "map";
  label: string;
  schema: Schema;
}

const PLAIN: Record<string, Omit<Shape, "schema">> = {
  string: { kind: "text", label: "Text" },
  number: { kind: "number", label: "Number" },
  integer: { kind: "number", label: "Number" },
  boolean: { kind: "boolean", label: "Yes or no" },
  array: { kind: "list", label: "List" },
  object: { kind: "map", label: "Fields" },
};

export const ANYTHING: Shape[] = [
  ...Object.entries(PLAIN).flatMap(([type, shape]) => (type === "integer" ? [] : { ...shape, schema: {} })),
  { kind: "null", label: "Nothing", schema: {} },
];

/** The format leaves an author's own JSON Schemas open. Their form is a variable's, with the keywords for nesting. */
const OWN_SCHEMA: Schema = { $ref: "#/definitions/OwnSchema" };

/** The project format, as the gateway describes it. */
export class Format {
  readonly root: Schema;
  private readonly definitions: Record<string, Schema>;
  private readonly references: { section: string; parts: string[] }[];

  constructor({ schema, references }: Schemas["ProjectFormat"]) {
    this.root = schema as Schema;
    this.references = references.map(({ section, pattern }) => ({ section, parts: pattern.split(".") }));
    const keywords = Object.entries(this.root.definitions?.Variable?.properties ?? {});
    const properties: Record<string, Schema> = {
      ...Object.fromEntries(keywords.filter(([key]) => !["sensitive", "keep"].includes(key))),
      properties: { type: "object", additionalProperties: OWN_SCHEMA },
      required: { type: "array", items: { type: "string" } },
      items: OWN_SCHEMA,
    };
    this.definitions = { ...this.root.definitions, OwnSchema: { type: "object", properties } };
  }

  named(name: string): Schema {
    return this.definitions[name] ?? {};
  }

  /** The schema of an entry of a top-level section. */
  entryOf(section: string) {
    return this.shapes(entrySchema(this.root.properties?.[section] ?? {}))[0]?.schema ?? {};
  }

  /** The schema of a record's key. */
  keyOf(record: Schema, key: string): Schema {
    const schema = record.properties?.[key] ?? {};
    if (!record.properties?.[key]) return schema;
    if (key === "schema") return { ...schema, ...OWN_SCHEMA };
    return key === "parameters" ? { ...schema, additionalProperties: OWN_SCHEMA } : schema;
  }

  /** The sections whose names belong at `path`. A last step of `?` asks about the keys of a map. */
  sectionsAt(path: Path) {
    const fits = (part: string, depth: number) => part === "*" || part === path[depth];
    const found = this.references.filter(({ parts }) => parts.length === path.length && parts.every(fits));
    return found.map(({ section }) => section);
  }

  /** Every shape that a schema allows, a text first. */
  shapes(schema: Schema): Shape[] {
    if (schema.$ref) return this.shapes(this.named(schema.$ref.split("/").at(-1) ?? ""));
    const options = schema.allOf ?? schema.anyOf ?? schema.oneOf;
    if (options) {
      const shapes = options.flatMap((option) => this.shapes(option));
      return shapes.toSorted((one, other) => Number(other.kind === "text") - Number(one.kind === "text"));
    }
    const words = schema.const === undefined ? (schema.enum ?? schema.examples) : [schema.const];
    if (words) return words.map((label) => ({ kind: "word", label, schema }));
    if (schema.properties) {
      const [first = "", ...more] = Object.keys(schema.properties);
      return [{ kind: "record", label: more.length ? "With options" : first, schema }];
    }
    if (schema.propertyNames) return [{ kind: "map", label: "By language", schema }];
    if (!schema.type) return ANYTHING;
    return [schema.type].flat().flatMap((type) => (PLAIN[type] ? { ...PLAIN[type], schema } : []));
  }

  /** The least value of a shape. It keeps the text of the value that it replaces, where it has a place for one. */
  blank(shape: Shape | undefined, old?: unknown): unknown {
    const text = firstText(old);
    switch (shape?.kind) {
      case "record": {
        const { properties = {}, required = [] } = shape.schema;
        if (properties.properties) return { type: "string" };
        const blankOf = (key: string) => this.blank(this.shapes(properties[key] ?? {})[0], text);
        const holder = text ? ["text", "to"].filter((key) => key in properties) : [];
        return Object.fromEntries([...required, ...holder].map((key) => [key, blankOf(key)]));
      }
      case "map":
        return shape.schema.propertyNames ? { en: text } : {};
      case "list":
        return text ? [text] : [];
      case "word":
        return shape.label;
      case "number":
        return 1;
      case "boolean":
        return true;
      case "null":
        return null;
      default:
        return text;
    }
  }
}

export const entrySchema = ({ additionalProperties }: Schema): Schema =>
  typeof additionalProperties === "object" ? additionalProperties : {};

function firstText(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value ? firstText(Object.values(value)[0]) : "";
}

/** The shape in which a value is written. */
export function shapeOf(value: unknown, shapes: Shape[]) {
  const knows =
    ({ properties = {} }: Schema) =>
    (key: string) =>
      key in properties;
  return shapes.find(({ kind, label, schema }) => {
    if (kind === "word") return value === label;
    if (kind === "list") return Array.isArray(value);
    if (kind === "null") return value === null;
    if (kind === "map") return isData(value);
    if (kind !== "record") return typeof value === (kind === "text" ? "string" : kind);
    return isData(value) && (shapes.length === 1 || Object.keys(value).every(knows(schema)));
  });
}
