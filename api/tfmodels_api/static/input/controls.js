// The controls around the editor: history, the input's name, and the options.

import { $, element, fill } from "../dom.js";
import { byteSize } from "../words.js";
import * as state from "./state.js";

export function updateControls() {
  const { file, folder, name, type, format } = state.input;
  const size = (folder?.files ?? [file]).reduce((sum, each) => sum + each?.size, 0);
  $("undo").disabled = !state.canUndo();
  $("redo").disabled = !state.canRedo();
  $("clear").disabled = state.isEmpty();
  if ($("type").value.trim() !== type) $("type").value = type;
  $("from").value = format;
  $("target").value = state.checks.target;
  $("untrusted").checked = state.checks.untrusted;
  $("source").hidden = !name;
  fill($("source"), element("b", {}, name), " ", file ? byteSize(size) : "edited");
}

// A disabled button loses the focus, which would send a keyboard user back to the top.
const keepingFocus = (action) => (event) => {
  action();
  if (event.target.disabled) $("open").focus({ preventScroll: true });
};

state.onChange(updateControls);
$("undo").addEventListener("click", keepingFocus(state.undo));
$("redo").addEventListener("click", keepingFocus(state.redo));
$("clear").addEventListener("click", keepingFocus(state.clear));
$("type").addEventListener("input", () => state.setReading({ type: $("type").value.trim() }));
$("from").addEventListener("input", () => state.setReading({ format: $("from").value }));
$("target").addEventListener("change", () => state.setChecks({ target: $("target").value }));
$("untrusted").addEventListener("change", () => state.setChecks({ untrusted: $("untrusted").checked }));
