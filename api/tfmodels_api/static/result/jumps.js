// The ways from findings to their places: a line, a record, or in a long text the lines around it.

import { recordButton } from "../content/records.js";
import { button } from "../dom.js";
import { jumpTo } from "../input/editor.js";
import { excerpt } from "../input/excerpt.js";
import { input, isEditable, onChange } from "../input/state.js";
import { lineAt, lineBreaks } from "../text.js";
import { locator } from "./places.js";

// Those in the editor. They move along as the text is edited.
let places = [];

// Gives a function from one of these findings to its `record` and `line` buttons and its `lines`.
export function waysTo(findings) {
  const { text } = input;
  const locate = text && findings.length ? locator(text) : () => null;
  const editable = new Map(isEditable() ? findings.map((finding) => [finding, locate(finding)]) : []);
  places = [...editable.values()].filter(Boolean);
  for (const place of places) {
    place.button = button(`line ${place.line}`, () => jumpTo(place.start, place.end), "link");
  }
  return (finding) => {
    const place = !editable.size && locate(finding);
    return {
      record: finding.record !== undefined && !finding.file && recordButton(finding.record),
      line: editable.get(finding)?.button,
      lines: place && excerpt(text, place),
    };
  };
}

onChange(({ kind, at, removed, inserted }) => {
  if (kind !== "edit") return;
  const growth = inserted.length - removed.length;
  const newLines = lineBreaks(inserted) - lineBreaks(removed);
  let editedLine = null;
  for (const place of places) {
    if (at + removed.length <= place.start) {
      place.start += growth;
      place.end += growth;
      place.line += newLines;
    } else if (at < place.end) {
      // The span now holds other text, so it only gets the caret, and typing destroys nothing.
      if (at < place.start) place.line = editedLine ??= lineAt(input.text, at);
      place.start = place.end = Math.min(at, place.start);
    }
    const label = `line ${place.line}`;
    if (place.button.textContent !== label) place.button.textContent = label;
  }
});
