// A type's schema, as lists of fields. The name of a type leads to its definition.

import { $, button, code, element, fill, note } from "../dom.js";
import { get } from "../service.js";
import { sentence } from "../words.js";

const nameIn = (reference) => reference.split("/").at(-1);
const shortName = (name) => name.split("__").at(-1);
// A line break within a paragraph is only how the description was wrapped.
const unwrapped = (prose) => prose.replace(/(?<!\n)\n(?![\n-])/g, " ");
const withCode = (prose = "") => unwrapped(prose).split("`").map((part, index) => (index % 2 ? code(part) : part));

function kind(schema, link) {
  if (schema.$ref) return link(nameIn(schema.$ref));
  const orNull = [schema.type].flat().includes("null") && ", or null";
  if (schema.items) return ["list of ", kind(schema.items, link), orNull];
  if (schema.additionalProperties) return ["map to ", kind(schema.additionalProperties, link), orNull];
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (choices) return choices.map((choice, index) => [index > 0 && " or ", kind(choice, link)]);
  return schema.enum?.map(String).join(", ") ?? [schema.type ?? "any"].flat().join(" or ");
}

function definition(name, schema, link) {
  const fields = Object.entries(schema.properties ?? {}).map(([key, field]) => [
    element("dt", {}, code(key), " ", kind(field, link), field.deprecated && " (deprecated)"),
    element("dd", {}, withCode(field.description)),
  ]);
  return element(
    "article",
    { tabIndex: -1, ariaLabel: shortName(name) },
    element("h3", {}, code(shortName(name))),
    note(withCode(schema.description)),
    schema.properties ? element("dl", {}, fields) : element("p", {}, kind(schema, link)),
  );
}

// Starts with the type itself. Each link adds a definition, or returns to one that is there.
function showDefinitions(schema) {
  // A recursive type is itself among the definitions.
  const rootName = schema.$ref ? nameIn(schema.$ref) : schema.title;
  const schemas = new Map([[rootName, schema], ...Object.entries(schema.$defs ?? {})]);
  const shown = new Map();
  function show(name) {
    if (!shown.has(name)) {
      shown.set(name, $("definitions").appendChild(definition(name, schemas.get(name), link)));
    }
    return shown.get(name);
  }
  function link(name) {
    const onclick = (event) => {
      event.preventDefault();
      show(name).focus();
    };
    return element("a", { href: `#${name}`, onclick }, shortName(name));
  }
  fill($("definitions"));
  show(rootName);
}

let turn = 0;

function choose(type) {
  $("schema-type").value = type;
  load();
}

async function load() {
  const myTurn = ++turn;
  const [type, mode] = [$("schema-type").value.trim(), $("schema-mode").value];
  $("schema-names").closest("label").hidden = mode !== "plain";
  fill($("schema-use"), $("schema-mode").selectedOptions[0].title);
  fill($("definitions"));
  $("schema-link").hidden = true;
  if (!$("schema").open) return;
  const names = mode === "plain" && $("schema-names").checked ? "&proto_names=true" : "";
  const href = `v1/schemas/${encodeURIComponent(type)}?mode=${mode}${names}`;
  const offers = (types) => element("p", { className: "row" }, types.map((name) => button(name, () => choose(name))));
  try {
    const answer = await get(type ? href : "static/examples.json");
    if (myTurn !== turn) return;
    if (!type) return fill($("definitions"), offers(Object.keys(answer)));
    showDefinitions(answer);
    Object.assign($("schema-link"), { href, download: answer.$id, hidden: false });
  } catch (problem) {
    if (myTurn === turn) fill($("definitions"), note(sentence(problem.message)), offers(problem.candidates));
  }
}

// The view follows the input's type, and can be set to any other.
export function showSchema(type) {
  if ((type ?? "") !== $("schema-type").value) choose(type ?? "");
}

$("schema").addEventListener("toggle", load);
$("schema-options").addEventListener("change", load);
$("schema-options").addEventListener("submit", (event) => event.preventDefault());
