import { $, count, element } from "./dom.js";
import * as editor from "./editor.js";
import { locator } from "./places.js";
import { showSchema } from "./schema.js";

const SUFFIXES = { json: "json", text: "pbtxt", binary: "pb", jsonl: "jsonl", tfrecord: "tfrecord" };
const LONGEST_PREVIEW = 100_000;

const type = () => $("type").value.trim();
const getJson = async (url) => (await fetch(url)).json();
let running = new AbortController();

function setStatus(text, className = "") {
  Object.assign($("status"), { textContent: text, className });
}

function startOver(status) {
  running.abort();
  running = new AbortController();
  setStatus(status);
  $("findings").replaceChildren();
  $("candidates").replaceChildren();
  $("converted").hidden = true;
  URL.revokeObjectURL($("download").href);
}

// `show` gets the answer's content only if no later request has taken its place.
async function post(verb, query, show) {
  if (!$("input").reportValidity()) return;
  startOver("Working…");
  showSchema(type());
  const { signal } = running;
  try {
    const url = `v1/${verb}/${encodeURIComponent(type())}?${new URLSearchParams(query)}`;
    // A file's own media type comes from its name, which may mislead.
    const headers = { "Content-Type": "application/octet-stream" };
    const response = await fetch(url, { method: "POST", body: editor.body(), headers, signal });
    const content = await response.arrayBuffer();
    signal.throwIfAborted();
    if (response.ok) show(content, response.headers);
    else showProblem(JSON.parse(decode(content)));
  } catch (error) {
    if (!signal.aborted) setStatus(`The request failed: ${error.message}`, "error");
  }
}

const decode = (bytes) => new TextDecoder().decode(bytes);

function validate() {
  return post("validate", {}, (content) => {
    const { valid, type: name, format, findings, truncated } = JSON.parse(decode(content));
    const counts = ["error", "warning"]
      .map((severity) => [findings.filter((found) => found.severity === severity).length, severity])
      .filter(([number]) => number)
      .map(([number, severity]) => count(number, severity));
    const verdict = `${valid ? "Valid" : "Not a valid"} ${name}${format ? ` (${format})` : ""}`;
    const tally = counts.length ? `: ${counts.join(", ")}${truncated ? ", and more" : ""}` : "";
    setStatus(verdict + tally, valid ? "valid" : "error");
    showFindings(findings);
  });
}

function convert() {
  const to = $("to").value;
  return post("convert", { to, indent: 2 }, (content, headers) => {
    const dropped = Number(headers.get("Tfmodels-Warnings"));
    const loss = dropped ? `, but ${count(dropped, "value")} had to be dropped` : "";
    setStatus(`Converted to ${$("to").querySelector(`[value=${to}]`).text}${loss}`, loss ? "" : "valid");
    const name = `${editor.fileName()?.replace(/\.[^.]*$/, "") || type()}.${SUFFIXES[to]}`;
    Object.assign($("download"), {
      href: URL.createObjectURL(new Blob([content], { type: "application/octet-stream" })),
      download: name,
      textContent: `Download ${name} (${count(content.byteLength, "byte")})`,
    });
    const more = content.byteLength > LONGEST_PREVIEW ? "\n…" : "";
    const isText = to !== "binary" && to !== "tfrecord";
    $("output").textContent = isText ? decode(content.slice(0, LONGEST_PREVIEW)) + more : "";
    $("converted").hidden = false;
  });
}

function showProblem({ detail, findings = [], candidates = [] }) {
  setStatus(detail, "error");
  showFindings(findings);
  for (const name of candidates) {
    const onclick = () => {
      $("type").value = name;
      $("type").focus();
      validate();
    };
    $("candidates").append(element("button", { onclick }, name));
  }
}

function showFindings(findings) {
  const locate = editor.text() ? locator(editor.text()) : () => null;
  for (const finding of findings) {
    const { severity, rule, path, message, record, line, offset } = finding;
    const place = locate(finding);
    const numbers = Object.entries({ record, line: place ? undefined : line, byte: offset })
      .filter(([, number]) => number !== undefined)
      .map(([label, number]) => `${label} ${number} `);
    const jump = place ? [element("button", { onclick: () => editor.select(place) }, `line ${place.line}`), " "] : [];
    $("findings").append(
      element(
        "li",
        { className: severity },
        element("div", {}, element("strong", {}, severity), ` ${message}`),
        element("div", { className: "quiet" }, ...jump, ...numbers, element("code", {}, `${path} [${rule}]`)),
      ),
    );
  }
}

// That of the chosen type if it has one. Pressing again goes on to the next.
async function loadExample() {
  const examples = await getJson("static/examples.json");
  const names = Object.keys(examples);
  const textOf = (name) => JSON.stringify(examples[name], null, 2);
  let index = names.findIndex((name) => `.${name}`.endsWith(`.${type()}`));
  if (index < 0 || editor.text() === textOf(names[index])) index = (index + 1) % names.length;
  $("type").value = names[index];
  editor.setText(textOf(names[index]));
  await validate();
}

async function open(file) {
  if (!file) return;
  startOver("Now choose the file's type.");
  try {
    await editor.setFile(file);
  } catch (error) {
    setStatus(`The file cannot be read: ${error.message}`, "error");
    return;
  }
  await validate();
}

$("input").addEventListener("submit", (event) => {
  event.preventDefault();
  validate();
});
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) validate();
});
// The findings stay, to be worked through, but the verdict no longer holds.
$("text").addEventListener("input", () => {
  running.abort();
  setStatus("Validate (Ctrl+Enter) to check this text.");
});
$("type").addEventListener("change", () => showSchema(type()));
$("convert").addEventListener("click", convert);
$("example").addEventListener("click", loadExample);
$("open").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", ({ target }) => {
  open(target.files[0]);
  target.value = ""; // Or the same file could not be opened again.
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") open(event.dataTransfer.files[0]);
  });
}

const { types } = await getJson("v1/types");
$("types").append(...types.map(({ name }) => element("option", { value: name })));
