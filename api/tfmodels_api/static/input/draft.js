// Keeps typed text and the options of the checks through a reload, in this tab of the browser.

import { checks, input, replace, setChecks } from "./state.js";

const KEY = `tfmodels draft ${location.pathname}`;

// Whether nothing would be lost. A file that was not edited is still on disk.
function save() {
  const { text, file, name, type, format } = input;
  const isTyped = text !== "" && !file;
  try {
    // The options go first, so that they stay if the text is too long to store.
    sessionStorage.setItem(KEY, JSON.stringify({ checks }));
    if (isTyped) sessionStorage.setItem(KEY, JSON.stringify({ checks, text, name, type, format }));
    return true;
  } catch {
    return !isTyped;
  }
}

export function restoreDraft() {
  let draft = null;
  try {
    draft = JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    // The browser's settings forbid storage.
  }
  const { checks: options = {}, ...content } = draft ?? {};
  setChecks(options);
  if (content.text) replace(content);
}

// Phones discard a hidden tab without unloading it.
document.addEventListener("visibilitychange", save);
addEventListener("beforeunload", (event) => save() || event.preventDefault());
