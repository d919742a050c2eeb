// A folder as an input. It is sent as a tar whose name ends in "/", which stands for the folder.

import { number } from "../words.js";
import { tar } from "./tar.js";

const MOST_MEMBERS = 10_000;
const MAIN_FILE = /^(?:(\d+)\/)?saved_model\.pb(?:txt)?$/;
const NO_EMPTY_VERSIONS =
  "The browser's dialog leaves out empty folders, and Serving fails on an empty version. " +
  "Drop the folder on this page to have that checked too.";

// The folder's own saved_model.pb, or else that of its latest version.
function mainMember(members) {
  const version = ({ path }) => Number(path.match(MAIN_FILE)[1] ?? Number.MAX_VALUE);
  return members
    .filter(({ path, file }) => file && MAIN_FILE.test(path))
    .sort((one, other) => version(other) - version(one) || one.path.length - other.path.length)[0];
}

function refuseIfTooMany(members) {
  if (members.length > MOST_MEMBERS) throw new Error(`It holds over ${number(MOST_MEMBERS)} files.`);
}

function asInput(name, members, { isPicked }) {
  const main = mainMember(members);
  const files = members.map(({ file }) => file).filter(Boolean);
  const unsent = isPicked && main?.path.includes("/") ? [NO_EMPTY_VERSIONS] : [];
  return { name: `${name}/`, file: tar(members), folder: { files, main, unsent } };
}

// `files` come from a dialog, and their paths start with the folder's name.
export function pickedFolder(name, files) {
  refuseIfTooMany(files);
  const members = files.map((file) => ({ path: file.webkitRelativePath.slice(name.length + 1), file }));
  return asInput(name, members, { isPicked: true });
}

// The browser's own words for a failure here speak of writing.
const read = (entry, start) =>
  new Promise(start).catch(() => {
    throw new Error(`${entry.fullPath.slice(1)} cannot be read.`);
  });

export async function droppedFolder(top) {
  const members = [];
  async function walk(folder, prefix) {
    const reader = folder.createReader();
    const nextBatch = () => read(folder, (...ends) => reader.readEntries(...ends));
    for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
      await Promise.all(batch.map((entry) => add(entry, prefix + entry.name)));
    }
  }
  async function add(entry, path) {
    const member = { path };
    members.push(member);
    refuseIfTooMany(members);
    if (entry.isDirectory) return walk(entry, `${path}/`);
    member.file = await read(entry, (...ends) => entry.file(...ends));
  }
  await walk(top, "");
  return asInput(top.name, members, { isPicked: false });
}
