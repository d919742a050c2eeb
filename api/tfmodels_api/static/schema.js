// A type's schema, as lists of fields. The schema of what is written has one key for each field.

import { $, element } from "./dom.js";

const nameIn = (reference) => reference.split("/").at(-1);
const shortName = (name) => name.split("__").at(-1);

function kind(schema) {
  if (schema.$ref) return shortName(nameIn(schema.$ref));
  if (schema.items) return `list of ${kind(schema.items)}`;
  if (schema.type === "object" && schema.additionalProperties) {
    return `map to ${kind(schema.additionalProperties)}`;
  }
  const choices = schema.anyOf ?? schema.oneOf;
  return choices ? choices.map(kind).join(" or ") : (schema.enum?.join(", ") ?? schema.type ?? "any");
}

const withCode = (prose = "") =>
  prose.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

function definition(name, schema, open) {
  const fields = Object.entries(schema.properties ?? {}).flatMap(([key, field]) => [
    element("dt", {}, element("code", {}, key), ` ${kind(field)}`, field.deprecated ? " (deprecated)" : ""),
    element("dd", {}, ...withCode(field.description)),
  ]);
  if (!schema.properties) fields.push(element("dt", {}, kind(schema)));
  const summary = element("summary", {}, element("code", {}, shortName(name)));
  const about = element("p", {}, ...withCode(schema.description));
  return element("details", { open }, summary, about, element("dl", {}, ...fields));
}

let wanted = null;

export async function showSchema(type) {
  if (type === wanted) return;
  wanted = type;
  const url = `v1/schemas/${encodeURIComponent(type)}`;
  const response = type && (await fetch(`${url}?mode=serialization`).catch(() => null));
  const schema = response?.ok ? await response.json() : null;
  if (type !== wanted) return;
  $("schema").hidden = !schema;
  if (!schema) {
    wanted = null;
    return;
  }
  // A recursive type is itself among the definitions.
  const rootName = schema.$ref ? nameIn(schema.$ref) : schema.title;
  const root = schema.$ref ? schema.$defs[rootName] : schema;
  const others = Object.entries(schema.$defs ?? {}).filter(([, other]) => other !== root);
  const inside = others.map(([name, other]) => definition(name, other, false));
  $("fields").replaceChildren(definition(rootName, root, true));
  if (inside.length) {
    const summary = element("summary", {}, `Types inside (${inside.length})`);
    $("fields").append(element("details", {}, summary, ...inside));
  }
  $("schema-link").href = url;
}
