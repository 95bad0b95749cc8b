// The profile that flame_html.c wrote, and sums over its stacks.
//
// A frame is [name, image, kind, inlined, a shorter name if it has one]. Each event has stacks and
// regions. A stack is [side, samples, weight, shared, ...frames]: the process, then from the
// outermost function in, less the first `shared` frames, which are those of the stack before. A
// region is its name, then [entries, count] for each side.
const profile = JSON.parse(document.getElementById("profile").textContent);

// The sides of a comparison. Any other profile has the first alone.
const AFTER = 0;
const BEFORE = 1;
const compares = profile.headings.length > 1;

function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

// A link names a frame by an id that comes from its names, so a view outlives a new recording.
const framesById = new Map();
const frames = profile.frames.map(([name, image, kind, inlined, label = name], index) => {
  const hash = hashOf([name, image, kind, inlined].join());
  let id = hash.toString(36);
  while (framesById.has(id)) id += "_";
  const frame = { index, id, name, label, image, kind, inlined, shade: hash % 97 / 97 };
  framesById.set(id, frame);
  return frame;
});

// Shares come from weights, the sums of periods: time that got no sample has only a weight.
const newAmount = () => ({ samples: [0, 0], weight: [0, 0] });

function addStack(amount, stack) {
  amount.samples[stack.side] += stack.samples;
  amount.weight[stack.side] += stack.weight;
}

function amountOf(stacks) {
  const amount = newAmount();
  for (const stack of stacks) addStack(amount, stack);
  return amount;
}

// The stacks' frames lie end to end in one array of indices, `paths`, from each one's `first` to
// its `end`. buildTree() and markStacks() fill in the rest of a stack.
function readEvent({ name, unit, stacks: rows, regions }) {
  const paths = new Uint32Array(rows.reduce((sum, row) => sum + row[3] + row.length - 4, 0));
  let first = 0;
  let end = 0;
  const stacks = rows.map((row) => {
    const [side, samples, weight, shared] = row;
    paths.copyWithin(end, first, first + shared);
    first = end;
    end += shared;
    for (let i = 4; i < row.length; i++) paths[end++] = row[i];
    return { side, samples, weight, first, end, top: 0, height: 0, marked: false, markDepth: 0 };
  });
  return { name, unit, paths, stacks, regions, whole: amountOf(stacks) };
}

// Each function's self and total in some stacks. Recursion counts once towards a total.
function functionTotals({ paths }, stacks) {
  const rows = new Array(frames.length).fill(null);
  for (const stack of stacks) {
    for (let at = stack.first + 1; at < stack.end; at++) {
      const row = rows[paths[at]] ??=
        { frame: frames[paths[at]], self: newAmount(), total: newAmount(), last: null };
      if (row.last !== stack) addStack(row.total, stack);
      row.last = stack;
    }
    addStack(rows[paths[stack.end - 1]].self, stack);
  }
  return rows.filter(Boolean);
}

const shareOf = (amount, event, side) =>
  100 * amount.weight[side] / (event.whole.weight[side] || 1);
const changeOf = (amount, event) => shareOf(amount, event, AFTER) - shareOf(amount, event, BEFORE);

