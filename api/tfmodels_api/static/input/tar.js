// Packs files as a tar. The Blob refers to the files, so nothing is read until it is sent.

const BLOCK = 512;

const utf8 = (text) => new TextEncoder().encode(text);
const octal = (value, digits) => value.toString(8).padStart(digits, "0");

function entry(name, kind, content) {
  const header = new Uint8Array(BLOCK);
  const put = (offset, text) => header.set(utf8(text), offset);
  header.set(utf8(name).slice(0, 100));
  put(100, "0000755");
  put(124, octal(content.size, 11));
  put(148, `        ${kind}`); // The checksum counts its own place as spaces.
  put(257, "ustar\u000000");
  put(148, `${octal(header.reduce((sum, byte) => sum + byte, 0), 6)}\0`);
  return [header, content, new Uint8Array((BLOCK - (content.size % BLOCK)) % BLOCK)];
}

// A pax record starts with its own length, which counts the digits that say it.
function longName(path) {
  const record = ` path=${path}\n`;
  const size = utf8(record).length;
  return entry("pax", "x", new Blob([`${size + String(size + String(size).length).length}${record}`]));
}

// Each member has a `path` and, unless it is a folder, a `file`.
export function tar(members) {
  const entries = [{ path: "" }, ...members].flatMap(({ path, file }) => {
    const name = `./${path}`; // Or "c:d" would be taken for a path on a drive.
    const isPlain = /^[ -~]{1,100}$/.test(name);
    return [...(isPlain ? [] : longName(name)), ...entry(name, file ? "0" : "5", file ?? new Blob())];
  });
  return new Blob([...entries, new Uint8Array(2 * BLOCK)]);
}
