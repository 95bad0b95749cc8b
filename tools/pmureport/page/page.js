// Showing the view, and the controls that change it.
const NO_ZOOM = { zoom: "", crowd: "" };
const WHOLE_GRAPH = { ...NO_ZOOM, merge: "", function: "" };

let rowLimit = FIRST_ROWS;
let subject; // The frame that is named over the graph.

// A step of show() runs again only when it is given something new.
const lastRuns = new Map();

function step(work, ...given) {
  const last = lastRuns.get(work);
  if (!last || given.some((value, i) => value !== last.given[i]))
    lastRuns.set(work, { given, result: work(...given) });
  return lastRuns.get(work).result;
}

function showControls(view, event) {
  for (const id of CONTROLS) {
    const value = id === "event" ? event.name : view[id];
    if (byId(id).type === "checkbox") byId(id).checked = Boolean(value);
    else if (byId(id).value !== value) byId(id).value = value;
  }
  byId("reset").disabled = Object.keys(WHOLE_GRAPH).every((key) => !view[key]);
  byId("event-name").textContent = compares ? `Change in ${event.name}` : event.name;
  document.title = `${event.name}: ${profile.title}`;
}

// The chosen function, or else the zoomed box.
function showSubject(zoomed, chosen, matches) {
  const { event, merged } = zoomed.tree;
  subject = chosen ?? (merged && !zoomed.parent ? merged : zoomed.frame);
  const isFunction = framesById.has(subject.id);
  byId("subject-name").textContent = subject.name;
  byId("subject-share").textContent = [
    amountText(chosen ? matches.amount : zoomed.amount, event), isFunction && placeText(subject),
  ].filter(Boolean).join(" · ");
  byId("copy").disabled = !isFunction;
  byId("merge").disabled = !isFunction || subject === merged;
}

function matchedText({ parent, stacks, tree }, matches) {
  const text = `${shareText(matches.amount, tree.event)} matched`;
  if (!parent && !tree.merged) return text;
  return `${text}, ${shareText(markedAmount(stacks), tree.event)} in this zoom`;
}

function redrawGraph(zoomed, matches, width) {
  const hadFocus = byId("flame").contains(document.activeElement);
  drawGraph(zoomed, matches, width);
  moveCursor(boxRows[zoomed.depth]?.[0], hadFocus);
}

const scrollToZoom = (zoomed) => scrollToDepth(zoomed.depth);

function show() {
  const view = readView();
  const stored = profile.events.find(({ name }) => name === view.event) ?? profile.events[0];
  const event = step(readEvent, stored);
  const side = compares && view.widths === "before" ? BEFORE : AFTER;
  const tree = step(buildTree, event, Boolean(view.invert), framesById.get(view.merge), side);
  const zoomed = step(findNode, tree, view.zoom, view.crowd);
  const chosen = framesById.get(view.function);
  const found = step(findFrames, view.search, Boolean(view.regex));
  const matches = step(markStacks, tree, found, chosen);
  const totals = step(functionTotals, event, zoomed.stacks);

  showControls(view, event);
  showSubject(zoomed, chosen, matches);
  byId("matched").textContent = matches ? matchedText(zoomed, matches)
    : view.search && "Not a regular expression";
  step(redrawGraph, zoomed, matches, byId("flame").offsetWidth);
  step(drawRegions, event);
  step(drawFunctions, zoomed, totals, found, view.sort, rowLimit);
  markChosenRow(view.function);
  step(scrollToMatch, matches);
  step(scrollToZoom, zoomed);
  showTip();
}

// Notes stay in sight when the rest is folded away. One that holds for both sides is said once.
function showNotes() {
  const [after, before = after] = profile.headings.map(
    (items) => items.filter(([label]) => label === "Note").map(([, text]) => text));
  const notes = [...before.filter((text) => !after.includes(text)).map((text) => "Before: " + text),
                 ...after];
  byId("notes").append(...notes.map((text) => element("li", text)));
}

function showHeadings() {
  byId("title").textContent = byId("title").title = profile.title;
  for (const [side, title] of compares ? [[BEFORE, "Before"], [AFTER, "After"]] : [[AFTER]]) {
    const list = byId("headings").appendChild(element("dl"));
    for (const [label, text] of profile.headings[side].filter(([label]) => label !== "Note"))
      list.appendChild(element("div")).append(element("dt", label), element("dd", text));
    if (title) list.querySelector("dt").textContent = title;
  }
  byId("headings").open = innerWidth > 700;
}

function offerChoices() {
  for (const { name } of profile.events) byId("event").append(new Option(name, name));
  byId("event").hidden = profile.events.length < 2;
  byId("widths").hidden = !compares;
}

function resetZoom() {
  changeView(WHOLE_GRAPH);
  scrollToDepth(0);
}

function listenToControls() {
  const on = (id) => byId(id).checked ? "1" : "";
  byId("event").onchange = () => changeView({ event: byId("event").value, crowd: "" });
  byId("widths").onchange = () => changeView({ widths: byId("widths").value, crowd: "" });
  byId("search").oninput = () => changeView({ search: byId("search").value, function: "" });
  byId("regex").onchange = () => changeView({ regex: on("regex") });
  byId("invert").onchange = () => changeView({ invert: on("invert"), ...NO_ZOOM });
  byId("reset").onclick = resetZoom;
  byId("merge").onclick = () => changeView({ ...WHOLE_GRAPH, merge: subject.id });
  // The clipboard's own interface is missing from a page that is served over plain HTTP.
  byId("copy").onclick = () => {
    getSelection().selectAllChildren(byId("subject-name"));
    document.execCommand("copy");
  };
  byId("more").onclick = () => {
    const shown = rowLimit;
    rowLimit *= 4;
    show();
    byId("top").rows[shown].focus();
  };
  document.onkeydown = (press) => {
    const inSearch = press.target === byId("search");
    if (press.key === "Escape" && !(inSearch && press.target.value)) resetZoom();
    if (press.key === "/" && !inSearch) {
      press.preventDefault();
      byId("search").select();
    }
  };
  onpopstate = onresize = show;
}

showHeadings();
showNotes();
offerChoices();
addColumnTitles();
listenToControls();
listenToGraph();
show();
