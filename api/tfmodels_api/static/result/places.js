// Where in a text a finding is. In JSON, most findings have only a pointer.

import { lineStarts } from "../text.js";

const LONGEST_SELECTION = 200;
// An outline costs about ten times the memory of its text.
const LARGEST_OUTLINED = 16 << 20;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s"{}[\],:]+/g;
// In the text format and YAML: a field's name if it is there, and one scalar or an opening bracket.
const FIELD = /^(?:\w+ *(?:: *|(?=[{<])))?(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\s,;{}<>[\]]+|[{<[,])?/;
// With these rules, a key is at fault and not its value.
const KEY_RULES = ["unknown-field", "duplicate-field"];

// The tree of a well-formed JSON text: the span of each value, and of its key.
function outline(json) {
  const top = { children: new Map(), isList: true };
  const open = [top];
  let key = null;
  for (const { 0: token, index: start } of json.matchAll(TOKEN)) {
    const [parent, end] = [open.at(-1), start + token.length];
    if (token === "}" || token === "]") {
      open.pop().end = end;
    } else if (!parent.isList && key === null) {
      key = { name: JSON.parse(token), start, end };
    } else {
      const node = { start, end, key, isList: token === "[" };
      parent.children.set(key?.name ?? String(parent.children.size), node);
      key = null;
      if (token === "{" || token === "[") open.push(Object.assign(node, { children: new Map() }));
    }
  }
  return top.children.get("0");
}

// Checks name a field `deviceType` even where the document has `device_type`.
const folded = (name) => name.replaceAll("_", "").toLowerCase();

function child({ children }, name) {
  if (!children) return undefined;
  return children.get(name) ?? [...children].find(([key]) => folded(key) === folded(name))?.[1];
}

// A pointer to something that is missing leads to the nearest thing around it.
function follow(root, { path, rule }) {
  const names = path.split("/").slice(1);
  let node = root;
  for (const name of names.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))) {
    // TF.js keeps its graph one level down.
    const next = child(node, name) ?? child(child(node, "modelTopology") ?? {}, name);
    if (!next) break;
    node = next;
  }
  const { start, end } = (KEY_RULES.includes(rule) && node.key) || node;
  // Typing would replace all that is selected, so a long list or object gets only its bracket.
  return [start, node.children && end - start > LONGEST_SELECTION ? start + 1 : end];
}

function outlineIfJson(text) {
  if (text.length > LARGEST_OUTLINED) return null;
  try {
    JSON.parse(text);
  } catch {
    return null;
  }
  return outline(text);
}

// Gives a function from a finding to its line and the span to select, or to null.
export function locator(text) {
  const starts = lineStarts(text);
  const endOf = (line) => (starts[line] ?? text.length + 1) - 1;
  // Outlines are costly, and one may serve a thousand findings.
  const outlines = new Map();
  function outlineOf(json, key) {
    if (!outlines.has(key)) outlines.set(key, outlineIfJson(json));
    return outlines.get(key);
  }
  return (finding) => {
    const { line, column = 1, path, record, file } = finding;
    if (file || line > starts.length) return null;
    if (!line) {
      if (!path || !outlineOf(text, "whole")) return null;
      const [start, end] = follow(outlineOf(text, "whole"), finding);
      return { line: starts.findLastIndex((lineStart) => lineStart <= start) + 1, start, end };
    }
    const content = text.slice(starts[line - 1], endOf(line));
    const root = record === undefined ? null : outlineOf(content, line);
    const [start, end] = root ? follow(root, finding) : fieldAt(content, unitsBefore(content, column));
    return { line, start: starts[line - 1] + start, end: starts[line - 1] + end };
  };
}

const fieldAt = (line, at) => [at, at + line.slice(at, at + LONGEST_SELECTION).match(FIELD)[0].length];

// Columns count characters, and JavaScript counts UTF-16 units.
function unitsBefore(line, column) {
  if (!/[\ud800-\udbff]/.test(line)) return Math.min(column - 1, line.length);
  let units = 0;
  for (let passed = 1; passed < column && units < line.length; passed++) {
    units += line.codePointAt(units) > 0xffff ? 2 : 1;
  }
  return units;
}
