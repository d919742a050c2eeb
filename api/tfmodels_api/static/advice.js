// The library advises the command's flags. The page has none, so it puts that advice its own way.

const SET_TYPE = "set it in the field Type";
const OWN_TYPES = "the service must be started with its .proto files";

// Advice ends a message, and users' text in a message is quoted, so this never matches that.
const advising = (flag) => new RegExp(`(?<=^|[;:] )[^;:]*[ (\`]${flag}\\b[^;'"]*$`);

const REWORDINGS = [
  [/give the type \(--type in the command\)$/, "set the field Type"],
  [/give the format (\w+) \(--from in the command\)$/, "set the field Format to $1"],
  [advising("--type"), `for a known type, ${SET_TYPE}; for one of your own, ${OWN_TYPES}`],
  [advising("--proto"), `to read it, ${OWN_TYPES}`],
  [advising("--model"), "the command tfmodels validate can compare it with a model"],
  [/(?<=: )that needs a mount\.$/, "that needs the command tfmodels validate."],
  [advising("--to"), "drop one of its event files"],
  [/(?<=; )to read its files, name them, as with .*\*$/, "drop one of its files"],
  [/(?<=; )validate it by its path$/, "drop its folder"],
];

export function reworded(message) {
  const [pattern, words] = REWORDINGS.find(([each]) => each.test(message)) ?? [];
  return pattern ? message.replace(pattern, words) : message;
}
