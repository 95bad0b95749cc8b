// The tables of functions and of regions.
const FIRST_ROWS = 50;

// A column has a title and a cell's text. With a key and a rank, it can be sorted by; with a bar,
// a percentage is drawn behind it. A narrow page leaves out the minor ones.
function shareColumn(title, part, side, minor) {
  const share = (row, event) => shareOf(row[part], event, side);
  return { title, key: title.toLowerCase(), minor, rank: share, bar: share,
           text: (row, event) => percent(share(row, event)) };
}

function changeColumn(title, key, part, minor) {
  const change = (row, event) => changeOf(row[part], event);
  // Rounded as printed, so that of two equal changes the rise comes first.
  const rank = (row, event) => Math.round(100 * Math.abs(change(row, event))) +
                               (change(row, event) > 0) / 2;
  return { title, key, minor, rank, text: (row, event) => signed(change(row, event)) };
}

const samplesText = ({ self: { samples } }) =>
  (compares ? count(samples[BEFORE]) + " → " : "") + count(samples[AFTER]);

const COLUMNS = [
  ...compares
    ? [changeColumn("Self change", "self", "self"), shareColumn("Before", "self", BEFORE, true),
       shareColumn("After", "self", AFTER), changeColumn("Total change", "total", "total", true)]
    : [shareColumn("Self", "self", AFTER), shareColumn("Total", "total", AFTER)],
  { title: "Samples", minor: true, text: samplesText },
];

const columnClass = ({ minor }) => minor ? "number minor" : "number";
const sortedColumn = (sort) => COLUMNS.find(({ key }) => key === sort) ?? COLUMNS[0];

function addColumnTitles() {
  for (const column of COLUMNS) {
    column.element = element("th", column.key ? "" : column.title, columnClass(column));
    if (!column.key) continue;
    const button = column.element.appendChild(element("button", column.title));
    button.id = "by-" + column.key;
    button.onclick = () => changeView({ sort: column === COLUMNS[0] ? "" : column.key });
  }
  byId("top-titles").append(...COLUMNS.map((column) => column.element),
                            element("th", "Function"), element("th", "Image", "image"));
}

function functionRow(totals, event) {
  const { id, name, image, inlined } = totals.frame;
  const row = element("tr");
  for (const column of COLUMNS) {
    const cell = row.appendChild(element("td", column.text(totals, event), columnClass(column)));
    if (column.bar) cell.style.setProperty("--share", column.bar(totals, event) + "%");
  }
  const named = row.appendChild(element("td", "", "name"));
  named.append(element("div", name));
  if (inlined) named.append(element("small", " (inlined)"));
  row.append(element("td", image, "image"));
  row.dataset.id = id;
  row.tabIndex = 0;

  const choose = () => changeView({ function: readView().function === id ? "" : id });
  // Dragging over a name, or a double click, selects it instead.
  row.onclick = () => {
    const selection = getSelection();
    if (selection.isCollapsed || !row.contains(selection.anchorNode)) choose();
  };
  row.onkeydown = ({ key }) => {
    if (key === "Enter") choose();
  };
  return row;
}

function tableTitle({ frame, parent, members, depth, tree }) {
  if (tree.merged && depth < 2 && !members)
    return `Functions in all stacks through ${tree.merged.label}`;
  if (!parent) return "Functions";
  if (members) return `Functions in the stacks of these ${count(members.length)} boxes`;
  return `Functions in the stacks of this one box of ${frame.label}`;
}

function drawFunctions(zoomed, totals, found, sort, limit) {
  const { event } = zoomed.tree;
  const sorted = sortedColumn(sort);
  const rows = totals.filter(({ frame }) => !found || found[frame.index]);
  for (const row of rows) row.rank = sorted.rank(row, event);
  rows.sort((a, b) => b.rank - a.rank || b.total.weight[AFTER] - a.total.weight[AFTER]);

  const drawn = document.createDocumentFragment();
  for (const row of rows.slice(0, limit)) drawn.append(functionRow(row, event));
  byId("top").replaceChildren(drawn);
  byId("top-title").textContent = `${tableTitle(zoomed)}, as shares of all ${event.name}`;
  byId("top-count").textContent = (rows.length > limit ? `The first ${count(limit)} of ` : "") +
    plural(rows.length, found ? "matching function" : "function");
  byId("more").hidden = rows.length <= limit;
  byId("functions").hidden = !totals.length;
  for (const column of COLUMNS)
    column.element.setAttribute("aria-sort", column === sorted ? "descending" : "none");
}

function markChosenRow(id) {
  for (const row of byId("top").rows) row.setAttribute("aria-current", row.dataset.id === id);
}

function drawRegions(event) {
  const sides = compares ? [[BEFORE, " before"], [AFTER, " after"]] : [[AFTER, ""]];
  const numbers = (tag, texts) => [element(tag, texts[0], "number"),
                                   element(tag, texts[1], compares ? "number minor" : "number")];
  const counted = event.unit === "nanoseconds" ? "Nanoseconds" : "Count";
  const regions = event.regions.map(([name, ...amounts]) => ({ name, amounts }))
    .sort((a, b) => b.amounts[AFTER][1] - a.amounts[AFTER][1]);
  byId("regions").hidden = !regions.length;
  byId("region-titles").replaceChildren(
    ...sides.flatMap(([, when]) => numbers("th", [counted + when, "Entries" + when])),
    element("th", "Region"));
  byId("region-rows").replaceChildren();
  for (const { name, amounts } of regions)
    byId("region-rows").appendChild(element("tr")).append(
      ...sides.flatMap(([side]) => numbers("td", [amounts[side][1], amounts[side][0]].map(count))),
      element("td", name, "name"));
}

