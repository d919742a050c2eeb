// The input and its history. Every change passes through here, so no result can outlive its input.

import { isLong } from "../text.js";

const TYPING_PAUSE = 1000;

// `file` is sent byte for byte until its text is edited. `name` is the hint for recognition.
// `text` is "" for a file that is not shown. `type` and `format` are "" if left to recognition.
// A `folder` has its `files`, its `main` file, and a sentence for each thing that is `unsent`.
const EMPTY = { text: "", file: null, folder: null, name: "", type: "", format: "", isLong: false };
export const input = { ...EMPTY };
// The options of the checks, which stay from one input to the next.
export const checks = { target: "", untrusted: false };

// A step replaces `removed` by `inserted` at `at`, and sets the other properties to `after`.
const done = [];
const undone = [];
const listeners = [];
let lastEditTime = 0;
let isReadingForNextInput = false;

export const canUndo = () => done.length > 0;
export const canRedo = () => undone.length > 0;
export const isEmpty = () => !input.file && !/\S/.test(input.text);
export const isEditable = () => !input.isLong && (!input.file || input.text !== "");
export const request = () => ({ ...input, body: input.file ?? input.text });

// A folder's saved_model.pb alone. Any other input is its own main file.
export function mainFile() {
  const body = input.folder?.main?.file;
  return body ? { ...input, body, name: body.name } : request();
}

// The listener gets a step of the kind "edit" or "replace", or just the kind "reading", "checks"
// or "opening".
export const onChange = (listener) => listeners.push(listener);

function announce(change) {
  for (const listener of listeners) listener(change);
}

function apply(step) {
  const { at, removed, inserted, after } = step;
  const text = input.text.slice(0, at) + inserted + input.text.slice(at + removed.length);
  Object.assign(input, after, { text });
  announce(step);
}

function record(step) {
  const before = Object.fromEntries(Object.keys(step.after).map((key) => [key, input[key]]));
  done.push({ ...step, before });
  undone.length = 0;
  apply(step);
}

export function edit(at, removed, inserted) {
  const last = done.at(-1);
  const continues =
    last?.kind === "edit" &&
    performance.now() - lastEditTime < TYPING_PAUSE &&
    at + removed.length === last.at + last.inserted.length;
  lastEditTime = performance.now();
  const name = removed.length === input.text.length ? "" : input.name;
  // Only a long insertion closes the editor. It must not vanish under a key.
  const after = { file: null, name, isLong: isLong(inserted) };
  record({ kind: "edit", at, removed, inserted, continues: continues && !after.isLong, after });
}

// A type or a format belongs to one input. It passes on only if it was set while there was none.
export function replace(content) {
  const { type, format } = isReadingForNextInput ? input : EMPTY;
  const { text, ...after } = { ...EMPTY, type, format, ...content, isLong: isLong(content.text ?? "") };
  record({ kind: "replace", at: 0, removed: input.text, inserted: text, after });
}

export const clear = () => replace(EMPTY);

// Sets how the input is read: its `type`, its `format` or both.
export function setReading({ type = input.type, format = input.format }) {
  if (type === input.type && format === input.format) return;
  Object.assign(input, { type, format });
  isReadingForNextInput = isEmpty();
  announce({ kind: "reading" });
}

export function setChecks(options) {
  Object.assign(checks, options);
  announce({ kind: "checks" });
}

// Another input is on its way or, with the headline and detail of a `refusal`, was not taken.
// The present input stays, but its results would be mistaken for those of the other.
export const announceOpening = (refusal = null) => announce({ kind: "opening", refusal });

onChange(() => (isReadingForNextInput &&= isEmpty()));

export function undo() {
  while (canUndo()) {
    const step = done.pop();
    undone.push(step);
    apply({ ...step, removed: step.inserted, inserted: step.removed, after: step.before });
    if (!step.continues) break;
  }
}

export function redo() {
  while (canRedo()) {
    done.push(undone.pop());
    apply(done.at(-1));
    if (!undone.at(-1)?.continues) break;
  }
}
