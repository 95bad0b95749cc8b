// Pointing at boxes with the mouse and the keyboard, and the tooltip that follows either.
let mouse = null; // Its last place on the page.
let byKeyboard = false; // A key has been used in the graph since the mouse last moved.
let cursor = null; // The box that the Tab key stops at.

function tipLines({ node, hidesMatch }) {
  const { event } = node.tree;
  const named = node.members?.slice(0, 3).map(({ frame }) => frame.label).join(", ");
  return [node.frame.name, named, placeText(node.frame), amountText(node.amount, event),
          hidesMatch && `${shareText(amountOf(markedWithin(node)), event)} matched in here`];
}

// It is made anew from what is pointed at now, whenever that or the graph may have changed.
function showTip() {
  const tip = byId("tip");
  const target = byKeyboard ? document.activeElement
    : mouse && document.elementFromPoint(mouse.x, mouse.y);
  const box = boxOfElement.get(target);
  tip.hidden = !box;
  if (!box) return;
  tip.replaceChildren(...tipLines(box).filter(Boolean).map((line) => element("div", line)));
  // For the keyboard it goes under the graph, where it hides none of the next boxes.
  const { x, y } = !byKeyboard ? mouse
    : { x: target.getBoundingClientRect().left, y: byId("flame").getBoundingClientRect().bottom };
  const room = document.documentElement;
  tip.style.left = 0;
  const fitsBelow = y + 22 + tip.offsetHeight < room.clientHeight;
  tip.style.top = Math.max(0, fitsBelow ? y + 22 : y - tip.offsetHeight - 8) + "px";
  tip.style.left = Math.min(x + 12, room.clientWidth - tip.offsetWidth - 8) + "px";
}

function moveCursor(box, takesFocus) {
  cursor?.element.removeAttribute("tabindex");
  cursor = box;
  if (!box) return;
  box.element.tabIndex = 0;
  box.element.setAttribute("role", "button");
  box.element.setAttribute("aria-label", tipLines(box).filter(Boolean).join("; "));
  if (takesFocus) box.element.focus({ preventScroll: true });
}

function neighbourOf(box, key) {
  const { depth, parent } = box.node;
  const row = boxRows[depth];
  switch (key) {
    case "ArrowLeft": return row[row.indexOf(box) - 1] ?? box;
    case "ArrowRight": return row[row.indexOf(box) + 1] ?? box;
    case "ArrowUp": return boxRows[depth - 1]?.find(({ node }) => node === parent) ?? box;
    case "ArrowDown":
      return boxRows[depth + 1]?.find(({ node }) => node.parent === box.node) ?? box;
    default: return null;
  }
}

const zoomInto = (box) => changeView({ ...zoomTo(box.node), function: "" });

function pressInGraph(press) {
  if (!cursor || press.altKey || press.ctrlKey || press.metaKey) return;
  const next = neighbourOf(cursor, press.key);
  if (!next && press.key !== "Enter" && press.key !== " ") return;
  press.preventDefault();
  byKeyboard = true;
  if (next) {
    moveCursor(next, true);
    next.element.scrollIntoView({ block: "nearest" });
    showTip();
  } else {
    zoomInto(cursor);
  }
}

function listenToGraph() {
  const flame = byId("flame");
  flame.onclick = ({ target, detail }) => {
    const box = boxOfElement.get(target);
    // The second half of a double click would land on another box.
    if (!box || detail > 1) return;
    moveCursor(box, true);
    zoomInto(box);
  };
  flame.onkeydown = pressInGraph;
  const page = document.documentElement;
  page.onpointermove = page.onpointerleave = ({ type, pointerType, clientX, clientY }) => {
    byKeyboard = false;
    // A finger does not hover, so its tooltip would never go away.
    mouse = type === "pointermove" && pointerType !== "touch" ? { x: clientX, y: clientY } : null;
    showTip();
  };
  // A new row cannot be pointed at until the browser has found it to be in sight.
  for (const type of ["scroll", "focusin", "focusout", "contentvisibilityautostatechange"])
    addEventListener(type, showTip, true);
}

