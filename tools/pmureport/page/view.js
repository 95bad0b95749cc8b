// The view is all that the user has chosen. It lives in the address alone, so Back, Forward, a
// reload and a link all show the same thing. Each value is a text, and empty by default.
const CONTROLS = ["event", "widths", "search", "regex", "invert"]; // The elements with these ids.
const VIEW_KEYS = [
  ...CONTROLS,
  "function", // The id of the frame whose row was chosen.
  "merge", // The id of the frame whose boxes are drawn as one.
  "zoom", "crowd", // See zoomTo().
  "sort", // The key of the table's column.
];

function readView() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(VIEW_KEYS.map((key) => [key, given.get(key) ?? ""]));
}

function changeView(changes) {
  const old = readView();
  const changed = Object.keys(changes).filter((key) => changes[key] !== old[key]).join();
  if (!changed) return;
  const chosen = Object.entries({ ...old, ...changes }).filter(([, value]) => value);
  // A search is one step back, however many keys it took.
  const stillTyping = changed === "search" && old.search && changes.search && history.state?.typed;
  history[stillTyping ? "replaceState" : "pushState"](
    { typed: "search" in changes }, "", "#" + new URLSearchParams(chosen));
  show();
}

