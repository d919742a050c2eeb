// The lines around a place in a text, with the place marked.

import { element } from "../dom.js";

const MOST_CHARACTERS = 80;

const head = (text) =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS).toWellFormed()}…` : text;
const tail = (text) =>
  text.length > MOST_CHARACTERS ? `…${text.slice(-MOST_CHARACTERS / 2).toWellFormed()}` : text;

// Has up to `around` lines on either side. The mark ends with its line.
export function excerpt(text, { line, start, end }, around = 2) {
  const lineStart = (at) => (at > 0 ? text.lastIndexOf("\n", at - 1) + 1 : 0);
  const lineEnd = (at) => (text.indexOf("\n", at) + 1 || text.length + 1) - 1;
  let [from, to, first] = [lineStart(start), lineEnd(start), line];
  end = Math.min(end, to);
  const mark = end > start && element("mark", {}, head(text.slice(start, end)));
  const rows = [[tail(text.slice(from, start)), mark, head(text.slice(end, to))]];
  for (let step = 0; step < around; step++) {
    if (from > 0) {
      rows.unshift(head(text.slice(lineStart(from - 1), from - 1)));
      [from, first] = [lineStart(from - 1), first - 1];
    }
    if (to < text.length - 1) rows.push(head(text.slice(to + 1, (to = lineEnd(to + 1)))));
  }
  const row = (content, index) => [element("span", {}, String(first + index)), element("code", {}, content)];
  return element("div", { className: "excerpt" }, rows.map(row));
}
