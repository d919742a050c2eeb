// The textarea, with its line numbers. A text that is too long for it is only shown, by its start.

import { $, fill, note } from "../dom.js";
import { isLong, lineBreaks, withLineFeeds } from "../text.js";
import { count } from "../words.js";
import { excerpt } from "./excerpt.js";
import { edit, input, isEditable, onChange, redo, replace, undo } from "./state.js";

const LINES_OF_A_START = 12;
const area = $("text");

// Selects a span and scrolls it to the middle.
function reveal(start, end = start) {
  const before = area.value.slice(0, start).split("\n");
  const { lineHeight, font } = getComputedStyle(area);
  const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font });
  const left = ruler.measureText(before.at(-1)).width;
  area.setSelectionRange(start, end);
  area.scrollTo(
    left < area.clientWidth * 0.75 ? 0 : left - area.clientWidth / 2,
    (before.length - 0.5) * parseFloat(lineHeight) - area.clientHeight / 2,
  );
}

export function jumpTo(start, end) {
  area.focus({ preventScroll: true });
  reveal(start, end);
  area.scrollIntoView({ block: "nearest" });
}

function insteadOfEditor() {
  const { text, file, folder } = input;
  if (folder) return note(`A folder of ${count(folder.files.length, "file")}. A browser leaves out symbolic links.`);
  if (file?.size === 0) return note("This file is empty.");
  if (!text) return note("This file is binary or very large, so it is not shown as text.");
  const size = count(lineBreaks(text.trimEnd()) + 1, "line");
  return [
    note(`This text, of ${size}, is too long to edit here. Each finding shows the lines around it.`),
    excerpt(text, { line: 1, start: 0, end: 0 }, LINES_OF_A_START),
  ];
}

onChange(({ kind, at, inserted }) => {
  if (kind !== "edit" && kind !== "replace") return;
  $("editor").hidden = !isEditable();
  fill($("unshown"), !isEditable() && insteadOfEditor());
  const text = isEditable() ? input.text : "";
  // What was typed is there already, and setting the value would break a composition.
  if (area.value !== text) {
    area.value = text;
    reveal(kind === "edit" ? at + inserted.length : 0);
  }
  const numbers = Array.from({ length: lineBreaks(text) + 1 }, (_, index) => index + 1).join("\n");
  if ($("lines").textContent !== numbers) $("lines").textContent = numbers;
});
area.addEventListener("scroll", () => ($("lines").scrollTop = area.scrollTop));

// Finds the one span that has changed, so that the places of findings can move along.
area.addEventListener("input", () => {
  const [old, now] = [input.text, area.value];
  // What was typed ends at the caret. That settles where one of several equal letters went.
  const longestTail = Math.min(old.length, now.length - area.selectionEnd);
  let [head, tail] = [0, 0];
  while (tail < longestTail && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  while (head < Math.min(old.length, now.length) - tail && old[head] === now[head]) head++;
  const [removed, inserted] = [old, now].map((text) => text.slice(head, text.length - tail));
  if (removed || inserted) edit(head, removed, inserted);
});

// What the textarea must not do by itself, or null.
function actionFor({ inputType, data }) {
  if (inputType === "historyUndo") return undo;
  if (inputType === "historyRedo") return redo;
  const text = withLineFeeds(data ?? "");
  const { selectionStart: start, selectionEnd: end, value } = area;
  const isPasted = inputType === "insertFromPaste" || inputType === "insertFromDrop";
  if (isPasted && (end - start === value.length || !/\S/.test(value))) return () => replace({ text });
  return isLong(text) ? () => edit(start, value.slice(start, end), text) : null;
}

area.addEventListener("beforeinput", (event) => {
  const action = event.cancelable && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

// The browser's own history ends whenever a script sets the text. Other fields keep theirs.
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  if (event.target.matches("input:read-write")) return;
  const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});
