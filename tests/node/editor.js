// Asks yaml-language-server about a file: what it marks, what it offers on a new last line, and
// what it shows over each of the words that follow.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import yaml from "yaml-language-server";

const [path, indent, ...words] = process.argv.slice(2);
const service = yaml.getLanguageService({
  schemaRequestService: async (uri) => readFileSync(new URL(uri), "utf8"),
  workspaceContext: { resolveRelativePath: (name, base) => new URL(name, base).href },
});
service.configure({ validate: true, completion: true, hover: true, schemas: [], customTags: [] });

const text = readFileSync(path, "utf8") + " ".repeat(indent);
const document = TextDocument.create(pathToFileURL(path).href, "yaml", 1, text);
const marks = await service.doValidation(document, false);
const offers = await service.doComplete(document, document.positionAt(text.length), false);
const answer = { marks, offers: offers.items };
for (const word of words) {
  const hover = await service.doHover(document, document.positionAt(text.indexOf(word) + 1));
  answer[word] = hover?.contents.value;
}
console.log(JSON.stringify(answer));
