// An event file: a curve for each scalar, and a table of the other tags.

import { element, inBatches, note } from "../dom.js";
import { curve } from "../plots/curve.js";
import { count, joined, number, rounded } from "../words.js";
import { block, foldedTable, tableBlock } from "./blocks.js";

const FIRST_CURVES = 12;

const span = ([first, last]) => (first === last ? number(first) : `${number(first)} to ${number(last)}`);

function figure({ tag, values, points, not_finite: notFinite, not_finite_steps: gaps, restarts }) {
  const facts = joined(
    count(values, "value"),
    `last ${notFinite ? "finite " : ""}${rounded(points.at(-1)[1])}`,
    notFinite && `${number(notFinite)} not finite, at steps ${gaps.map(span).join(", ")}`,
    restarts.length && `the steps go back from ${restarts.map(span).join(", from ")}`,
    points.length < values - notFinite && `${number(points.length)} shown`,
  );
  return element(
    "figure",
    {},
    element("figcaption", {}, element("h4", {}, tag), note(facts)),
    curve(points, { title: `${tag} by step`, xLabel: "step", yLabel: "value", gaps }),
    foldedTable(tag, points, [
      ["Step", ([step]) => number(step), "number"],
      ["Value", ([, value]) => String(value), "number"],
    ]),
  );
}

export function eventsView({ tags, events }) {
  const scalars = tags.filter(({ points }) => points.length);
  const grid = element("div", { className: "curves" });
  return [
    scalars.length > 0 && block("Scalars", grid, inBatches(grid, scalars, FIRST_CURVES, figure)),
    tableBlock("Tags with no curve", tags.filter(({ points }) => !points.length), [
      ["Tag", ({ tag }) => tag, "name"],
      ["Kind", ({ kind }) => kind, "short"],
      ["Values", ({ values }) => number(values), "number"],
      ["Not finite", (tag) => tag.not_finite > 0 && number(tag.not_finite), "number"],
      ["Steps", (tag) => `${number(tag.first_step)} to ${number(tag.last_step)}`, "number"],
    ]),
    tableBlock("Events", Object.entries(events), [
      ["Kind", ([kind]) => kind, "name"],
      ["Events", ([, total]) => number(total), "number"],
    ]),
  ];
}
