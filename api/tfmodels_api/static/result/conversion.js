// Converts the input. The download is withdrawn when the input or an option changes.

import { $, element, fill, note } from "../dom.js";
import { input, isEmpty, mainFile, onChange } from "../input/state.js";
import { post } from "../service.js";
import { asText } from "../text.js";
import { byteSize, count, number, sentence } from "../words.js";
import { findingList } from "./findings.js";

const LONGEST_PREVIEW = 20_000;

let formats = new Map();
// What the user chose last, which comes back once an input allows it.
let preferred = "json";
let judged = {};
let running = new AbortController();
let downloadUrl = "";

export function setFormats(list) {
  formats = new Map(list.map((format) => [format.name, format]));
  fill($("to"), list.map(({ name }) => element("option", { defaultSelected: name === preferred }, name)));
  offerFormatsFor(judged);
}

// Offers only what can work. `report` has the input's type and format, or is {} before a verdict.
export function offerFormatsFor(report) {
  const { type, format } = (judged = report);
  const isArchive = input.folder ? !input.folder.main : /\.(zip|tar|tar\.gz|tgz)$/i.test(input.name);
  $("conversion").hidden = type === null || isArchive;
  const options = [...$("to").options];
  for (const option of options) {
    const { holds_records: holdsRecords, types } = formats.get(option.value);
    // Records can only become records, and only some types have rows.
    option.disabled = (formats.get(format)?.holds_records && !holdsRecords) || (types && !types.includes(type));
  }
  const possible = options.filter(({ disabled }) => !disabled).map(({ value }) => value);
  const others = ["json", "jsonl", ...possible].filter((name) => name !== format);
  const to = [preferred, ...others].find((name) => possible.includes(name)) ?? "";
  if (to === $("to").value) return;
  $("to").value = to;
  withdraw();
}

function showStatus(tone, text) {
  Object.assign($("converted"), { className: tone, textContent: text });
}

function withdraw() {
  running.abort();
  running = new AbortController();
  URL.revokeObjectURL(downloadUrl);
  showStatus("", "");
  fill($("output"));
}

// A format with no suffix is named, before the suffix of what it is written in: .rows.jsonl.
function suffixOf({ name, suffix, media_type: mediaType }) {
  const carrier = [...formats.values()].find((format) => format.media_type === mediaType);
  return suffix || `.${name}${carrier.suffix}`;
}

function downloadLink(content, stem, to) {
  const download = stem + suffixOf(formats.get(to));
  // Under its own media type, the content could be opened as a page of ours.
  downloadUrl = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  const text = `Download ${download} (${byteSize(content.size)})`;
  return element("p", {}, element("a", { href: downloadUrl, download }, text));
}

async function preview(content) {
  const isCut = content.size > LONGEST_PREVIEW;
  const text = asText(await content.slice(0, LONGEST_PREVIEW).arrayBuffer(), isCut);
  if (!text) return null;
  return [
    element("pre", { tabIndex: 0, role: "region", ariaLabel: "Converted text" }, text),
    isCut && note(`These are the first ${byteSize(LONGEST_PREVIEW)}.`),
  ];
}

async function convert() {
  withdraw();
  if (isEmpty()) return showStatus("error", "There is no message to convert.");
  const { signal } = running;
  const [source, to] = [mainFile(), $("to").value];
  preferred = to; // Or a verdict that comes later could choose another, and withdraw this.
  showStatus("", "Converting…");
  try {
    const options = { to, indent: 2, proto_names: $("proto-names").checked };
    const { headers, content } = await post("convert", source, options, signal);
    const type = headers.get("Tfmodels-Type");
    if (!type) throw new Error("The answer did not come from the service.");
    const shown = await preview(content);
    signal.throwIfAborted();
    const findings = JSON.parse(headers.get("Tfmodels-Findings") ?? "[]");
    const losses = Number(headers.get("Tfmodels-Warnings"));
    const unnamed = losses - findings.filter(({ rule }) => rule === "dropped-field").length;
    const stem = source.name.replace(/(\.[^.]*)?\.gz$|\.[^.]*$/, "") || type;
    const lost = losses ? `, with ${count(losses, "value")} dropped` : "";
    showStatus(losses || findings.length ? "warning" : "", `Converted ${type} to ${to}${lost}.`);
    fill(
      $("output"),
      findingList(findings),
      unnamed > 0 && note(`And ${number(unnamed)} more. The command tfmodels convert names them all.`),
      downloadLink(content, stem, to),
      shown,
    );
  } catch (problem) {
    if (signal.aborted) return;
    showStatus("error", sentence(problem.message));
    fill($("output"), findingList(problem.findings ?? []));
  }
  $("conversion").scrollIntoView({ block: "nearest" });
}

onChange(({ kind }) => {
  withdraw();
  // An edit seldom changes the type, and may mend a text that had none.
  if (kind === "edit") offerFormatsFor({ type: judged.type ?? undefined });
  else if (kind === "replace" || kind === "reading") offerFormatsFor({});
});
$("to").addEventListener("change", () => (preferred = $("to").value));
$("conversion").addEventListener("change", withdraw);
$("conversion").addEventListener("submit", (event) => {
  event.preventDefault();
  convert();
});
