// How to call a signature over Serving's REST API: a curl line, and the documents to save.

import { button, disclosure, element, fill, note } from "../dom.js";
import { input, mainFile } from "../input/state.js";
import { post } from "../service.js";
import { sentence } from "../words.js";

// A longer example goes into a file. A shell's argument holds 128 KiB at most.
const LONGEST_INLINE = 2000;

const forShell = (text) => `'${text.replaceAll("'", "'\\''")}'`;
// Parsing would turn 1.0 into 1, which Serving tells apart.
const onOneLine = (json) => json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, "$1");

// A model is mostly served under the name of its folder or archive, unless that is a version.
function modelName() {
  const [, name] = input.name.match(/^(.+?)(?:\/|\.zip|\.tar|\.tar\.gz|\.tgz)$/s) ?? [];
  return name && !/^\d+$/.test(name) ? name : "MODEL";
}

function curlLine(route, data) {
  const url = `http://localhost:8501/v1/models/${encodeURIComponent(modelName())}:${route}`;
  const line = `curl ${forShell(url)} -d ${forShell(data)}`;
  return element("pre", { className: "command", role: "region", ariaLabel: "Example request" }, line);
}

const copying = (shown) =>
  button("Copy", ({ target }) => {
    getSelection().selectAllChildren(shown);
    // A page that came over plain HTTP has no navigator.clipboard.
    target.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });

async function showContract(view, { name, method }, signal) {
  const ask = (to) => post("contract", { ...mainFile(), type: "", format: "" }, { to, signature: name }, signal);
  const failure = element("p", { className: "error", role: "alert" });
  const saving = (text, to, download) =>
    button(text, async () => {
      try {
        const { content } = await ask(to);
        const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
        signal.addEventListener("abort", () => URL.revokeObjectURL(href));
        element("a", { href, download }).click();
      } catch (problem) {
        fill(failure, sentence(problem.message));
      }
    });
  const documents = [
    saving("Save the schema", "schema", "request.schema.json"),
    saving("Save the OpenAPI document", "openapi", "openapi.json"),
  ];
  const row = (...buttons) => [element("p", { className: "row" }, buttons), failure];
  try {
    const body = onOneLine(await (await ask("example")).content.text());
    const isInline = body.length <= LONGEST_INLINE;
    // A signature that does not suit the method it names is sent to predict, which takes no examples.
    const route = "examples" in JSON.parse(body) ? method.split("/").at(-1) : "predict";
    const line = curlLine(route, isInline ? body : "@request.json");
    fill(view, line, row(copying(line), !isInline && saving("Save request.json", "example", "request.json"), documents));
  } catch (problem) {
    // If only the example is too large, the documents are still of use.
    const hasDocuments = await ask("schema").catch(() => false);
    fill(view, note(sentence(problem.message)), hasDocuments && row(documents));
  }
}

// The service is asked once the view is open.
export function contractView(signature, open, signal) {
  const details = disclosure("Contract, for Serving's REST API", () => {
    const view = element("div", {}, note("Making an example…"));
    showContract(view, signature, signal);
    return view;
  });
  return Object.assign(details, { className: "contract", open });
}
