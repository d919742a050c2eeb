// The ways in which a whole input arrives: the dialogs, a drop, a paste and the examples.

import { $ } from "../dom.js";
import { get } from "../service.js";
import { asText, withLineFeeds } from "../text.js";
import { droppedFolder, pickedFolder } from "./folders.js";
import { announceOpening, input, onChange, replace } from "./state.js";

const LARGEST_SHOWN = 64 << 20;
const SAMPLE = 4096;

// Counts changes, so that a slow load does not overwrite what came after it.
let turn = 0;
onChange(() => turn++);

async function load(name, read) {
  announceOpening();
  const myTurn = turn;
  try {
    const content = await read();
    if (myTurn === turn) replace(content);
  } catch (error) {
    if (myTurn === turn) announceOpening([`${name} was not opened`, error.message]);
  }
}

async function readFile(file) {
  const mayBeText = file.size <= LARGEST_SHOWN && asText(await file.slice(0, SAMPLE).arrayBuffer(), true);
  const text = mayBeText && asText(await file.arrayBuffer());
  return { file, name: file.name, text: withLineFeeds(text || "") };
}

function takeFiles({ files, items }) {
  if (files.length > 1) {
    const advice = "Give one file at a time, or the folder that holds them.";
    return announceOpening([`The ${files.length} files were not opened`, advice]);
  }
  const [file] = files;
  if (!file) return announceOpening(["Nothing was opened", "The browser gave no file."]);
  const entry = [...items].find(({ kind }) => kind === "file").webkitGetAsEntry();
  return load(file.name, () => (entry?.isDirectory ? droppedFolder(entry) : readFile(file)));
}

// That of the type which is set, if it has one. Pressing again goes on to the next.
async function nextExample() {
  const examples = await get("static/examples.json");
  const names = Object.keys(examples);
  const textOf = (name) => JSON.stringify(examples[name], null, 2);
  let index = names.findIndex((name) => `.${name}`.endsWith(`.${input.type}`));
  if (index < 0 || input.text === textOf(names[index])) index = (index + 1) % names.length;
  return { text: textOf(names[index]), type: names[index], format: "" };
}

$("example").addEventListener("click", () => load("The example", nextExample));
$("open").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  if (file) load(file.name, () => readFile(file));
  target.value = ""; // Or the same file could not be opened again.
});
$("open-folder").addEventListener("click", () => $("folder").click());
$("folder").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  const name = files[0]?.webkitRelativePath.split("/")[0];
  if (name) load(name, () => pickedFolder(name, files));
  else announceOpening(["The folder was not opened", "It holds no file."]);
  target.value = "";
});

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") takeFiles(event.dataTransfer);
  });
}

// Text that is pasted into a field is that field's business.
document.addEventListener("paste", (event) => {
  const { clipboardData, target } = event;
  const text = clipboardData.getData("text/plain");
  if (clipboardData.files.length) takeFiles(clipboardData);
  else if (text && !target.matches("textarea, input:read-write")) replace({ text: withLineFeeds(text) });
  else return;
  event.preventDefault();
});
