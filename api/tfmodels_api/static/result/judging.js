// Asks for the verdict, the summary and the content, and withdraws them when anything changes.

import { showContent } from "../content/records.js";
import { $, fill, note } from "../dom.js";
import { checks, input, isEmpty, mainFile, onChange, request, setReading } from "../input/state.js";
import { asJson, post } from "../service.js";
import { summaryView } from "../summary/summary.js";
import { sentence } from "../words.js";
import { offerFormatsFor } from "./conversion.js";
import { showSchema } from "./schema.js";
import * as verdict from "./verdict.js";

// Aborted when the results are withdrawn. Pages of records and contracts are asked for under it too.
let results = new AbortController();
let isRunning = false;
let isAskedFor = false;

function withdraw() {
  results.abort();
  results = new AbortController();
  isRunning = isAskedFor = false;
  fill($("summary"));
  fill($("content"));
}

function showIdle() {
  const hint = "Open, drop or paste a model, a graph, a record file, an event file or any other message.";
  verdict.showStatus("", "There is no message yet", hint);
  verdict.showFindings([]);
  if (input.type) showSchema(input.type);
}

// Gives the report, and the request that it is about. Of a folder that is too large, the main file
// can still be judged.
async function validate(ask) {
  try {
    const { unchecked = [], ...report } = await ask("validate", request(), checks);
    return [{ ...report, unchecked: [...unchecked, ...(input.folder?.unsent ?? [])] }, request()];
  } catch (problem) {
    if (!problem.limit || !input.folder?.main) throw problem;
    const { unchecked = [], ...report } = await ask("validate", mainFile(), checks);
    const why = `Only ${input.folder.main.path} was checked: ${problem.message}`;
    const advice = "The command tfmodels validate checks a folder of any size.";
    return [{ ...report, unchecked: [`${why}. ${advice}`, ...unchecked] }, mainFile()];
  }
}

// Most bytes read as any type, and unknown fields are the only sign of a wrong one.
async function findLikelierType(report, source, ask) {
  if (!input.type || !report.findings.some(({ rule }) => rule === "unknown-field")) return null;
  const { type } = await ask("validate", { ...source, type: "" }, { checks: "false" });
  return type === report.type ? null : type;
}

async function showWhatItHolds(source, ask, signal) {
  try {
    fill($("summary"), note("Summarising…"));
    const summary = await ask("inspect", source);
    fill($("summary"), summaryView(summary, signal));
    if (!input.folder) showContent(summary, (range) => ask("inspect", source, range));
  } catch (problem) {
    if (signal.aborted) return;
    // Findings mean that the input cannot be read, which the verdict has mostly said.
    const isSaid = problem.findings?.length && $("verdict").className === "error";
    fill($("summary"), !isSaid && note(`There is no summary. ${sentence(problem.message)}`));
  }
}

async function judge({ reveal }) {
  if (isEmpty()) showIdle();
  else if (!isRunning) verdict.showStatus("busy", "Validating…");
  if (reveal) verdict.revealVerdict();
  if (isEmpty() || isRunning) return;
  withdraw();
  isRunning = isAskedFor = true;
  verdict.showFindings([]);
  const { signal } = results;
  async function ask(verb, source, query) {
    const answer = await asJson(await post(verb, source, query, signal));
    signal.throwIfAborted();
    return answer;
  }
  try {
    const [report, source] = await validate(ask);
    const likelierType = await findLikelierType(report, source, ask);
    verdict.showReport(report, { ...checks, ...input }, likelierType);
    verdict.offerTypes(likelierType ? [likelierType] : (report.candidates ?? []), chooseType);
    offerFormatsFor(report);
    showSchema(report.type);
    if (reveal) verdict.revealVerdict();
    if (report.type || report.format === "checkpoint") await showWhatItHolds(source, ask, signal);
  } catch (problem) {
    if (signal.aborted) return;
    verdict.showStatus("error", "There is no verdict", sentence(problem.message));
    verdict.showFindings(problem.findings ?? []);
    verdict.offerTypes(problem.candidates ?? [], chooseType);
    // The type does not exist, or the input is too large. Converting would fail too.
    if (problem.status === 404 || problem.limit) offerFormatsFor({ type: null });
  }
  if (!signal.aborted) isRunning = false;
}

function chooseType(name) {
  setReading({ type: name });
  // The button that was pressed is gone.
  Object.assign($("verdict"), { tabIndex: -1 }).focus();
  judge({ reveal: true });
}

onChange(({ kind, refusal }) => {
  withdraw();
  if (kind !== "edit") verdict.showFindings([]);
  if (kind === "replace" || kind === "reading") showSchema(null);
  if (kind === "opening" && !refusal) verdict.showStatus("busy", "Opening…");
  else if (refusal) verdict.showStatus("error", ...refusal);
  else if (isEmpty()) showIdle();
  else if (kind === "replace" || kind === "checks") judge({ reveal: kind === "replace" });
  else verdict.showEdited();
  if (refusal) verdict.revealVerdict();
});

// A field reports its change as it loses the focus, perhaps to a button of the verdict that it has.
for (const id of ["type", "from"]) {
  $(id).addEventListener("change", () => isAskedFor || judge({ reveal: false }));
}
$("input").addEventListener("submit", (event) => {
  event.preventDefault();
  judge({ reveal: true });
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  judge({ reveal: true });
});
