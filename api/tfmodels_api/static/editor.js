// The message: typed text, or a file that is sent byte for byte until its text is edited.

import { $, count } from "./dom.js";

const LARGEST_SHOWN = 2 << 20;
const PROMPT = "Paste JSON or text format here, or drop a file of any format.";
const area = $("text");
let file = null;

export const text = () => area.value;
export const body = () => file ?? area.value;
export const fileName = () => file?.name;

export function setText(content) {
  area.value = content;
  area.setSelectionRange(0, 0);
  area.scrollTo(0, 0);
  edited();
}

export async function setFile(chosen) {
  const content = chosen.size <= LARGEST_SHOWN ? asText(await chosen.arrayBuffer()) : null;
  setText(content ?? "");
  file = chosen;
  $("source").textContent = `${file.name}, ${count(file.size, "byte")}`;
  if (content === null) area.placeholder = "The file is binary or large, so it is not shown.";
}

export function select({ line, start, end }) {
  const { lineHeight, font } = getComputedStyle(area);
  const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font });
  const before = area.value.slice(0, start).split("\n").at(-1);
  area.focus();
  area.setSelectionRange(start, end);
  area.scrollTo(
    ruler.measureText(before).width - area.clientWidth / 2,
    (line - 0.5) * parseFloat(lineHeight) - area.clientHeight / 2,
  );
  area.scrollIntoView({ block: "nearest" });
}

function asText(bytes) {
  try {
    const content = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return /[\0-\x08\x0e-\x1f]/.test(content) ? null : content;
  } catch {
    return null;
  }
}

function edited() {
  file = null;
  $("source").textContent = "";
  area.placeholder = PROMPT;
  $("lines").textContent = area.value.split("\n").map((_, index) => index + 1).join("\n");
}

area.addEventListener("input", edited);
area.addEventListener("scroll", () => ($("lines").scrollTop = area.scrollTop));
edited();
