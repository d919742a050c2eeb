// The service's summary of a file. The parts that do not apply are empty, and show nothing.

import { contractView } from "../content/contract.js";
import { element, inBatches, note } from "../dom.js";
import { byteSize, count, joined, number } from "../words.js";
import { tableBlock } from "./blocks.js";
import { eventsView } from "./events.js";
import { featuresView } from "./features.js";
import { graphView, variablesView } from "./graphs.js";
import { rankingsView } from "./rankings.js";

const FIRST_GRAPHS = 3;
const FIELD_COLUMNS = [
  ["Field", ({ name }) => name, "name"],
  ["Value", ({ text }) => text, "text"],
  ["Records", ({ records }) => records !== null && number(records), "number"],
];

export function summaryView(summary, signal) {
  const { size, records, compression, findings } = summary;
  const facts = joined(size !== null && byteSize(size), compression, records !== null && count(records, "record"));
  const graphs = element("div", {});
  const isServed = ({ tags }) => summary.graphs.length === 1 || tags.join() === "serve";
  const served = summary.type === "tensorflow.SavedModel" && summary.graphs.find(isServed);
  const contractOf = (signature, open) => contractView(signature, open, signal);
  return [
    element("h2", {}, "Summary ", element("span", { className: "quiet" }, facts)),
    findings.some(({ severity }) => severity === "error") && note("It covers only what could be read."),
    summary.more_names && note("There are too many names to list. These are the first."),
    graphs,
    inBatches(graphs, summary.graphs, FIRST_GRAPHS, (graph) => graphView(graph, graph === served ? contractOf : null)),
    variablesView(summary.variables),
    rankingsView(summary.rankings),
    featuresView("Features", "Length", summary.features),
    featuresView("Feature lists", "Steps", summary.feature_lists),
    eventsView(summary),
    // The content takes its place if that can be shown whole.
    element("div", { id: "fields" }, tableBlock("Fields", summary.fields, FIELD_COLUMNS)),
  ];
}
