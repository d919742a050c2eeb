// A list of findings: errors first, and those with one cause folded under the first of them.

import { reworded } from "../advice.js";
import { code, disclosure, element, inBatches } from "../dom.js";
import { count, number } from "../words.js";

const FIRST_SHOWN = 8;

// "2 errors, 1 warning", or "" if there are no findings.
export function tally(findings) {
  return ["error", "warning"]
    .map((severity) => [findings.filter((finding) => finding.severity === severity).length, severity])
    .filter(([total]) => total)
    .map(([total, severity]) => count(total, severity))
    .join(", ");
}

function byCause(findings) {
  const groups = new Map();
  for (const finding of findings) {
    const { severity, rule, cause, message, file } = finding;
    const key = JSON.stringify([severity, rule, cause ?? [message, file]]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(finding);
  }
  const rank = ([first]) => (first.severity === "error" ? 0 : 1);
  return [...groups.values()].sort((one, other) => rank(one) - rank(other));
}

function list(groups, waysTo) {
  const items = element("ol", { className: "findings" });
  return [items, inBatches(items, groups, FIRST_SHOWN, (group) => item(group, waysTo))];
}

function item([finding, ...alike], waysTo) {
  const { severity, rule, path, message, file, record, line, offset } = finding;
  const ways = waysTo(finding);
  const numbers = Object.entries({ record, line, byte: offset }).map(
    ([label, value]) => ways[label] || (value != null && element("span", {}, `${label} ${value}`)),
  );
  const others = () => list(alike.map((other) => [other]), waysTo);
  const place = [file && element("b", {}, file), numbers, path && code(path), code(`[${rule}]`)];
  return element(
    "li",
    { className: severity },
    element("p", {}, element("strong", {}, severity), " ", reworded(message)),
    element("p", { className: "place" }, place),
    ways.lines,
    alike.length > 0 && disclosure(`${number(alike.length)} more with this cause`, others),
  );
}

export const findingList = (findings, waysTo = () => ({})) =>
  findings.length ? list(byCause(findings), waysTo) : null;
