// Text from bytes, and lines in text.

// A browser lays out a whole textarea on every key. Up to these, typing stays live.
const [MOST_LINES, MOST_CHARACTERS] = [3000, 150_000];

// Null for binary data. With `isCut`, the bytes may end inside a character.
export function asText(bytes, isCut = false) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: isCut });
    return /[\0-\x08\x0e-\x1f]/.test(text) ? null : text;
  } catch {
    return null;
  }
}

// A textarea holds no carriage returns, and positions in it must agree with ours.
export const withLineFeeds = (text) => text.replace(/\r\n?/g, "\n");

export function lineBreaks(text, end = text.length) {
  let found = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) found++;
  return found;
}

export const isLong = (text) => text.length > MOST_CHARACTERS || lineBreaks(text) > MOST_LINES;

export const lineAt = (text, position) => lineBreaks(text, position) + 1;

export function lineStarts(text) {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}
