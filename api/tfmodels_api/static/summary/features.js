// The features of Examples, over all records.

import { recordButton } from "../content/records.js";
import { code, element, inBatches } from "../dom.js";
import { count, number, rounded } from "../words.js";
import { block, table } from "./blocks.js";

const FIRST_ODDITIES = 8;

const range = (low, high, format) => (low === high ? format(low) : `${format(low)} to ${format(high)}`);

function valuesText({ minimum, maximum, not_finite: notFinite }) {
  const finite = minimum !== null && range(minimum, maximum, rounded);
  return [finite, notFinite && `${number(notFinite)} not finite`].filter(Boolean).join("; ");
}

function oddityItem({ name, text, records, places }) {
  const first = places[0]?.records ?? [];
  const buttons = first.map((record, index) => [index > 0 && ", ", recordButton(record, String(record))]);
  const which = [buttons, first.length < records && ", …"];
  const where = records === 1 ? recordButton(first[0]) : [`${count(records, "record")} (`, which, ")"];
  return element("li", { className: "warning" }, code(name), first.length > 0 && [" in ", where], `: ${text}`);
}

export function featuresView(title, lengthHeading, features) {
  if (!features.length) return null;
  const oddities = features.flatMap(({ name, odd }) => odd.map((oddity) => ({ ...oddity, name })));
  const list = element("ul", { className: "findings", ariaLabel: "Unusual records" });
  return block(
    title,
    table(title, features, [
      ["Name", ({ name }) => name, "name"],
      ["Kind", ({ kinds }) => Object.keys(kinds).join(", "), "words"],
      ["Records", ({ records }) => number(records), "number"],
      [lengthHeading, (feature) => range(feature.min_length, feature.max_length, number), "number"],
      ["Values", valuesText, "number"],
    ]),
    oddities.length > 0 && [list, inBatches(list, oddities, FIRST_ODDITIES, oddityItem)],
  );
}
