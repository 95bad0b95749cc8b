// Words and numbers. Names reach the page through textContent alone.
const byId = (id) => document.getElementById(id);

function element(tag, text = "", className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  if (className) made.className = className;
  return made;
}

const count = new Intl.NumberFormat("en-US").format;
const plural = (number, word) => `${count(number)} ${word}${number === 1 ? "" : "s"}`;
const percent = (share) => share.toFixed(2) + "%";
const signed = (change) => (change <= -0.005 ? "-" : "+") + Math.abs(change).toFixed(2);

function weightText(weight, event) {
  if (event.unit !== "nanoseconds") return plural(weight, "event");
  const [unit, size] = weight >= 1e9 ? ["s", 1e9] : weight >= 1e6 ? ["ms", 1e6] : ["µs", 1e3];
  return `${(weight / size).toFixed(2)} ${unit}`;
}

function shareText(amount, event) {
  const after = percent(shareOf(amount, event, AFTER));
  return compares ? `${percent(shareOf(amount, event, BEFORE))} → ${after}` : after;
}

function amountText(amount, event) {
  const sampled = (side) =>
    `${plural(amount.samples[side], "sample")}, ${weightText(amount.weight[side], event)}`;
  if (!compares) return `${shareText(amount, event)}, ${sampled(AFTER)}`;
  return `${shareText(amount, event)} (${signed(changeOf(amount, event))} points); ` +
         `${sampled(BEFORE)} → ${sampled(AFTER)}`;
}

const GAPS = new Map([
  ["[truncated]", "Stacks that could not be followed to their root"],
  ["[unsampled]", "Counted, but got no sample, as in tasks shorter than a period"],
  ["[unknown]", "Addresses in no known mapping"],
]);

// Where a frame is, or what it stands for.
function placeText({ name, image, kind, inlined }) {
  if (kind === "crowd") return "Too narrow to draw; zoom in to open them";
  if (kind === "gap") return GAPS.get(name) ?? image;
  return inlined ? `Inlined, in ${image}` : image;
}

