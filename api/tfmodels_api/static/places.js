// Where in a text a finding is. In JSON, most findings have only a pointer.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s"{}[\],:]+/g;

// The tree of a well-formed JSON text: where each value, or its key, starts.
function outline(json) {
  const top = { children: new Map(), isList: true };
  const open = [top];
  let key = null;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    const parent = open.at(-1);
    if (token === "}" || token === "]") {
      open.pop();
    } else if (!parent.isList && key === null) {
      key = { name: JSON.parse(token), start: index };
    } else {
      const node = { start: key?.start ?? index, isList: token === "[" };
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
function follow(root, pointer) {
  const names = pointer.split("/").slice(1);
  let node = root;
  for (const name of names.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))) {
    // TF.js keeps its graph one level down.
    const next = child(node, name) ?? child(child(node, "modelTopology") ?? {}, name);
    if (!next) break;
    node = next;
  }
  return node.start;
}

function outlineIfJson(text) {
  try {
    JSON.parse(text);
  } catch {
    return null;
  }
  return outline(text);
}

// Gives a function from a finding to its line and the span to select, or to null.
export function locator(text) {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
  const endOf = (line) => (starts[line] ?? text.length + 1) - 1;
  const whole = outlineIfJson(text);
  return ({ line, column, path, record }) => {
    let start;
    if (line) {
      if (line > starts.length) return null;
      const content = text.slice(starts[line - 1], endOf(line));
      const root = record === undefined ? null : outlineIfJson(content);
      // Columns count characters; JavaScript counts UTF-16 units.
      const before = () => content.match(new RegExp(`^.{0,${(column ?? 1) - 1}}`, "su"))[0].length;
      start = starts[line - 1] + (root ? follow(root, path) : before());
    } else if (whole) {
      start = follow(whole, path);
      line = starts.findLastIndex((lineStart) => lineStart <= start) + 1;
    } else {
      return null;
    }
    return { line, start, end: endOf(line) };
  };
}
