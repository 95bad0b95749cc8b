// Laying out and drawing the boxes.
const NARROWEST_BOX = 3; // These are in pixels.
const NARROWEST_LABEL = 30;
const LETTER_WIDTH = 7;
const CROWD_PARTS = 10;
const ROWS_ABOVE = 2; // How many callers stay in sight when the graph scrolls to a box.

// For each depth, the boxes drawn from left to right. A box has a node, a left and a width.
// It may be `above` the zoomed one, and is `closed` if its children are not laid out.
let boxRows = [];
const boxOfElement = new WeakMap();

// The nodes that stand for the children of `parent` in a range: the wide ones, then crowds of the
// others, each of which ends once it is `crowdWidth` wide.
function visibleChildren(parent, from, to, scale, crowdWidth) {
  const children = childrenOf(parent);
  const shown = [];
  while (from < to && weightOf(children[from]) * scale >= NARROWEST_BOX)
    shown.push(children[from++]);
  for (let end = from, width = 0; end < to;) {
    width += weightOf(children[end++]) * scale;
    if (width < crowdWidth && end < to) continue;
    shown.push(crowdOf(parent, from, end));
    [from, width] = [end, 0];
  }
  return shown;
}

function layOut(zoomed, fullWidth, matches) {
  const scale = fullWidth / weightOf(zoomed);
  const focus = zoomed.members ? zoomed.parent : zoomed;
  const rows = [zoomed.tree.root, ...lineOf(focus)].map((node) =>
    [{ node, left: 0, width: fullWidth, above: node !== zoomed, closed: node !== focus }]);

  function addChildren(row, { node, left }) {
    // An opened crowd is cut into parts, so that it opens even if all its members stay narrow.
    const children = zoomed.members && node === focus
      ? visibleChildren(node, zoomed.from, zoomed.to, scale, fullWidth / CROWD_PARTS)
      : visibleChildren(node, 0, childrenOf(node).length, scale, Infinity);
    for (const child of children) {
      const width = weightOf(child) * scale;
      const closed = Boolean(child.members) || width < NARROWEST_BOX;
      const hidesMatch = closed && Boolean(matches) && markedWithin(child).length > 0;
      // A sliver is widened if it has a match, or if no further zoom could reach it.
      if (width >= NARROWEST_BOX || hidesMatch || node === focus)
        row.push({ node: child, left: Math.min(left, fullWidth - NARROWEST_BOX),
                   width: Math.max(width, NARROWEST_BOX), closed, hidesMatch });
      left += width;
    }
  }

  for (;;) {
    const row = [];
    for (const box of rows.at(-1)) if (!box.closed) addChildren(row, box);
    if (!row.length) return rows;
    rows.push(row);
  }
}

// Outer scopes go before the name itself is cut, and the share comes if there is room for it.
function labelOf({ node, width, above }) {
  if (width < NARROWEST_LABEL) return ["", ""];
  const room = width / LETTER_WIDTH - 1;
  const { event, side } = node.tree;
  let label = node.frame.label;
  if (node.members && label.length > room) return [`+${node.members.length}`, ""];
  for (let inner; label.length > room && (inner = /^[^:(]+::(.+)/.exec(label));) label = inner[1];
  const share = compares ? signed(changeOf(node.amount, event))
    : percent(shareOf(node.amount, event, side));
  return [label, !above && label.length + share.length + 4 < room ? share : ""];
}

function paint(box, fullWidth, matches, largestChange) {
  const { frame, amount, tree } = box.node;
  const [label, share] = labelOf(box);
  const change = compares ? changeOf(amount, tree.event) : 0;
  const colour = compares && frame.kind !== "crowd" ? (change > 0 ? "grew" : "shrank") : frame.kind;
  const shade = compares ? Math.sqrt(Math.abs(change) / largestChange) : frame.shade ?? 0;
  box.marked = box.hidesMatch || Boolean(matches?.marks[frame.index]);
  box.element = element("div", label, ["frame", colour, frame.inlined && "inlined",
    box.above && "above", box.marked && "match"].filter(Boolean).join(" "));
  box.element.style.cssText = `left: ${100 * box.left / fullWidth}%; ` +
    `width: ${100 * box.width / fullWidth}%; --shade: ${shade}`;
  if (share) box.element.dataset.share = share;
  boxOfElement.set(box.element, box);
  return box.element;
}

// `keys` holds [class, words] for each colour.
function drawLegend(keys) {
  byId("legend").replaceChildren(...keys.map(([colour, words]) => {
    const key = element("span", words);
    key.prepend(element("i", "", colour));
    return key;
  }));
}

function legendKeys(boxes, largestChange) {
  if (compares)
    return [["shrank", signed(-largestChange)], ["same", "0"],
            ["grew", `${signed(largestChange)} points of share`]];
  const used = new Set(boxes.map(({ node }) => node.frame.inlined ? "inlined" : node.frame.kind));
  return [["process", "process"], ["user", "user"], ["inlined", "inlined"], ["kernel", "kernel"],
          ["gap", "not known"], ["crowd", "too narrow"]].filter(([colour]) => used.has(colour));
}

function drawGraph(zoomed, matches, fullWidth) {
  const { event, side } = zoomed.tree;
  boxRows = weightOf(zoomed) ? layOut(zoomed, fullWidth, matches) : [];
  const boxes = boxRows.flat();
  // At least a point, so that two like runs do not look far apart.
  const largestChange = boxes.reduce(
    (most, { node }) => Math.max(most, Math.abs(changeOf(node.amount, event))), 1);
  const drawn = document.createDocumentFragment();
  for (const row of boxRows)
    drawn.appendChild(element("div", "", "row"))
      .append(...row.map((box) => paint(box, fullWidth, matches, largestChange)));
  const when = !compares ? "" : side === BEFORE ? " before" : " after";
  byId("flame").replaceChildren(boxes.length ? drawn : `No samples${when}.`);
  byId("flame").style.setProperty("--rows", boxRows.length || 1);
  byId("flame").classList.toggle("searched", Boolean(matches));
  drawLegend(legendKeys(boxes, largestChange));
}

const rowHeight = () => byId("flame").scrollHeight / (boxRows.length || 1);

function scrollToDepth(depth) {
  byId("flame").scrollTop = (depth - ROWS_ABOVE) * rowHeight();
}

// Go to the widest marked box, unless one that is about as wide is in sight.
function scrollToMatch() {
  const { scrollTop, clientHeight } = byId("flame");
  const [first, end] = [scrollTop / rowHeight(), (scrollTop + clientHeight) / rowHeight()];
  const marked = boxRows.flat().filter((box) => box.marked);
  const widest = marked.reduce((a, b) => b.width > a.width ? b : a, marked[0]);
  if (marked.some(({ node, width }) => node.depth >= first && node.depth + 1 <= end &&
                                       width > widest.width / 2)) return;
  if (widest) scrollToDepth(widest.node.depth);
}

