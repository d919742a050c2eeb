// The verdict and its findings.

import { reworded } from "../advice.js";
import { $, button, element, fill } from "../dom.js";
import { joined, sentence } from "../words.js";
import { findingList, tally } from "./findings.js";
import { waysTo } from "./jumps.js";

// With these rules, only the type is in question. Any other error is a cause of its own.
const TYPE_RULES = ["unknown-type", "ambiguous-type"];

// `tone` is "valid", "warning", "error", "busy" or "".
export function showStatus(tone, headline, detail = "", unchecked = []) {
  $("verdict").className = tone;
  // On a narrow screen, a type's full name breaks after a dot.
  fill($("headline"), headline.split(/(?<=\.)/).map((part) => [part, element("wbr", {})]));
  fill($("detail"), detail);
  fill($("unchecked"), unchecked.map((text) => element("li", {}, sentence(reworded(text)))));
  fill($("candidates"));
}

export function showFindings(findings) {
  $("findings").className = "";
  fill($("findings"), findingList(findings, waysTo(findings)));
}

// The findings stay, to be worked through, but the verdict no longer holds.
export function showEdited() {
  const kept = $("findings").hasChildNodes() ? " The findings below are from before the edit." : "";
  showStatus("", "Not validated yet", `Press Validate, or Ctrl+Enter.${kept}`);
  $("findings").className = "outdated";
}

export function offerTypes(names, choose) {
  fill($("candidates"), names.map((name) => button(`Read as ${name}`, () => choose(name))));
}

// Why an input has no type: the first error's message, without its advice.
function causeOf(findings) {
  const { rule, message } = findings.find(({ severity }) => severity === "error");
  if (rule === "syntax") return `Syntax error: ${message.split("; ")[0]}`;
  const isGeneric = TYPE_RULES.includes(rule) && message.startsWith("the content ");
  return isGeneric ? "The type is not recognised" : sentence(message.split("; ")[0]);
}

function headlineOf({ valid, type, format, findings, unchecked }, likelierType) {
  const what = type ?? (format === "checkpoint" ? format : null);
  if (!what && !valid) return ["error", causeOf(findings)];
  if (likelierType) return [valid ? "warning" : "error", `This looks like ${likelierType}, not ${type}`];
  if (!valid) return ["error", `Not a valid ${what}`];
  const caveats = [findings.length && "with warnings", unchecked.length && "as far as it was checked"];
  const headline = [`Valid ${what ?? "input"}`, ...caveats.filter(Boolean)].join(", ");
  return [caveats.some(Boolean) ? "warning" : "valid", headline];
}

export function showReport(report, { name, type, target, untrusted }, likelierType) {
  const { format, findings, truncated, unchecked } = report;
  const detail = joined(
    name,
    (tally(findings) || "No findings") + (truncated ? ", and more" : ""),
    format && format !== "checkpoint" && `${format} format`,
    report.type && `type ${type ? "as set" : "recognised"}`,
    target && `for TensorFlow ${target}`,
    untrusted && "as untrusted",
  );
  showStatus(...headlineOf(report, likelierType), detail, unchecked);
  showFindings(findings);
}

// On a narrow screen the verdict is below the editor.
export function revealVerdict() {
  const { top, bottom } = $("verdict").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) $("verdict").scrollIntoView({ block: "start" });
}
