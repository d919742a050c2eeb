// A model or a graph: how to call it, and what it is made of.

import { code, disclosure, element, inBatches, note } from "../dom.js";
import { bars } from "../plots/bars.js";
import { byteSize, count, joined, number, sentence } from "../words.js";
import { block, foldedTable, table, tableBlock } from "./blocks.js";

const MOST_BARS = 10;
const FIRST_SIGNATURES = 6;

const shapeText = (shape) =>
  shape ? `[${shape.map((size) => (size < 0 ? "?" : size)).join(", ")}]` : "unknown";

const TENSOR_COLUMNS = [
  ["Name", ({ name }) => name, "name"],
  ["Type", ({ dtype }) => dtype, "short"],
  ["Shape", ({ shape }) => shapeText(shape), "short"],
  ["Size", ({ size }) => size !== null && byteSize(size), "number"],
];

export const variablesView = (variables) => tableBlock("Variables", variables, TENSOR_COLUMNS);

function endsTable(title, { inputs, outputs }) {
  const ends = [
    ...inputs.map((tensor) => ({ ...tensor, role: "input" })),
    ...outputs.map((tensor) => ({ ...tensor, role: "output" })),
  ];
  const columns = [["Role", ({ role }) => role, "short"], ...TENSOR_COLUMNS];
  return ends.length > 0 && table(title, ends, columns);
}

const FEATURE_COLUMNS = [
  ["Feature", ({ name, has_steps: hasSteps }) => (hasSteps ? `${name} (a list of steps)` : name), "name"],
  ["Kind", ({ kind }) => kind, "short"],
  ["Shape", ({ shape }) => (shape ? shapeText(shape) : "any length"), "short"],
  ["Required", ({ required }) => (required ? "yes" : "no"), "short"],
];

function signaturesView(signatures, contractOf) {
  const list = element("div", {});
  const isDefault = ({ name }) => name === "serving_default";
  const sorted = signatures.toSorted((one, other) => isDefault(other) - isDefault(one));
  const more = inBatches(list, sorted, FIRST_SIGNATURES, (signature) => {
    const { name, method, features, unchecked } = signature;
    return element(
      "div",
      {},
      element("h4", {}, code(name), " ", element("span", { className: "quiet" }, method)),
      endsTable(`Signature ${name}`, signature),
      features.length > 0 && table(`Features of ${name}`, features, FEATURE_COLUMNS),
      unchecked.map((text) => note(text)),
      contractOf?.(signature, signature === sorted[0]),
    );
  });
  return block("Signatures", list, more);
}

function opsView(counts) {
  // An object puts keys that look like integers first, whatever the order in the JSON.
  const ops = Object.entries(counts).sort(([, one], [, other]) => other - one);
  if (!ops.length) return null;
  const rows = ops.slice(0, MOST_BARS).map(([name, value]) => ({ name, value, text: number(value) }));
  return block(
    "Ops",
    ops.length > MOST_BARS && note(`The ${MOST_BARS} most frequent of ${number(ops.length)}.`),
    bars(rows, { title: "Nodes of each op", nameLabel: "op", valueLabel: "nodes", integers: true }),
    foldedTable("Ops", ops, [
      ["Op", ([name]) => name, "name"],
      ["Nodes", ([, nodes]) => number(nodes), "number"],
    ]),
  );
}

// `contractOf` is given for the graph that Serving would load.
export function graphView(graph, contractOf) {
  const { kind, name, tags, nodes, functions, signatures, constants } = graph;
  const facts = joined(
    tags.length && `tags ${tags.join(", ")}`,
    graph.tensorflow_version && `written by TensorFlow ${graph.tensorflow_version}`,
    nodes !== null && count(nodes, "node"),
    functions && `${count(functions, "function")} with ${count(graph.function_nodes, "node")}`,
    graph.buffer_bytes !== null && `${byteSize(graph.buffer_bytes)} of buffers`,
  );
  const ends = endsTable("Inputs and outputs", graph);
  const constantsTable = () => table("Constants", constants, TENSOR_COLUMNS);
  return element(
    "div",
    {},
    block(joined(sentence(kind.replace("hlo", "HLO")), name), note(facts)),
    signatures.length > 0 ? signaturesView(signatures, contractOf) : ends && block("Inputs and outputs", ends),
    opsView(graph.ops),
    tableBlock("Pinned to devices", Object.entries(graph.devices), [
      ["Device", ([device]) => device, "name"],
      ["Nodes", ([, pinned]) => number(pinned), "number"],
    ]),
    constants.length > 0 && disclosure(`Constants (${number(constants.length)})`, constantsTable),
  );
}
