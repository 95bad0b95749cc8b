// The tree that the graph draws. A node holds the stacks that pass through it, and is split only
// once it is wide enough to see, so a large profile opens quickly.
const standIn = (name, kind) => ({ name, label: name, image: "", kind });

function newNode(tree, frame, parent, stacks) {
  const depth = parent ? parent.depth + 1 : 0;
  return { tree, frame, parent, depth, stacks, amount: amountOf(stacks), children: null };
}

const weightOf = (node) => node.amount.weight[node.tree.side];

// With `merged`, the tree starts at that frame: at its outermost call, or at its innermost if the
// tree leads from callees to callers. `side` gives the widths. Each stack learns which of its
// frames is at the `top`, and its `height` from there.
function buildTree(event, inverted, merged, side) {
  const tree = { event, merged, side, step: inverted ? -1 : 1 };
  for (const stack of event.stacks) {
    stack.top = inverted ? stack.end - 1 : stack.first;
    stack.height = stack.end - stack.first;
    for (; merged && stack.height && event.paths[stack.top] !== merged.index; stack.height--)
      stack.top += tree.step;
  }
  const all = standIn(merged ? `all through ${merged.label}` : "all", "process");
  tree.root = newNode(tree, all, null, event.stacks.filter((stack) => stack.height));
  return tree;
}

// The index of a stack's frame at a depth from 1 to its height.
const frameAt = (tree, stack, depth) => tree.event.paths[stack.top + tree.step * (depth - 1)];

// Heaviest first.
function childrenOf(node) {
  if (node.children) return node.children;
  const groups = new Map();
  let last = -1;
  let group;
  for (const stack of node.stacks) {
    if (stack.height <= node.depth) continue;
    const index = frameAt(node.tree, stack, node.depth + 1);
    if (index !== last && !(group = groups.get(index))) groups.set(index, group = []);
    last = index;
    group.push(stack);
  }
  node.children = [...groups]
    .map(([index, stacks]) => newNode(node.tree, frames[index], node, stacks))
    .filter(weightOf)
    .sort((a, b) => weightOf(b) - weightOf(a));
  return node.children;
}

// One node for a run of children that are too narrow to draw, lest they look like their parent's
// own time.
function crowdOf(parent, from, to) {
  const members = childrenOf(parent).slice(from, to);
  if (members.length < 2) return members[0];
  const frame = standIn(`${count(members.length)} more`, "crowd");
  const stacks = members.flatMap((member) => member.stacks);
  const crowd = newNode(parent.tree, frame, parent, stacks);
  return { ...crowd, members, from, to: from + members.length };
}

// The nodes from under the root down to this one.
function lineOf(node) {
  const line = [];
  for (; node.parent; node = node.parent) line.push(node);
  return line.reverse();
}

// The view's words for a node, and back again. What this tree lacks is left off.
function zoomTo(node) {
  const zoom = lineOf(node.members ? node.parent : node).map(({ frame }) => frame.id).join(".");
  return { zoom, crowd: node.members ? `${node.from}-${node.to}` : "" };
}

function findNode(tree, zoom, crowd) {
  let node = tree.root;
  for (const id of zoom ? zoom.split(".") : []) {
    const child = childrenOf(node).find(({ frame }) => frame.id === id);
    if (!child) return node;
    node = child;
  }
  const range = /^(\d+)-(\d+)$/.exec(crowd);
  return range && crowdOf(node, Number(range[1]), Number(range[2])) || node;
}

