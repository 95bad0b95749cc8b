// Which frames a search or a chosen row marks, and how much lies in stacks that have one.

// The test for a frame, or null while a regular expression is malformed. Case never counts.
function searchTest(search, isRegex) {
  const [, field, text] = /^(?:(name|image):(?!:))?(.*)$/s.exec(search);
  let pattern;
  try {
    pattern = new RegExp(isRegex ? text : text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  } catch {
    return null;
  }
  return (frame) => field !== "image" && pattern.test(frame.name) ||
                    field !== "name" && pattern.test(frame.image);
}

// For each frame, whether the search finds it; null if there is no search to make.
function findFrames(search, isRegex) {
  const test = search && searchTest(search, isRegex);
  return test ? Uint8Array.from(frames.map(test)) : null;
}

// A chosen frame is marked alone. Each stack learns whether it has a mark, and the depth in the
// tree of its last.
function markStacks(tree, found, chosen) {
  const marks = chosen ? Uint8Array.from(frames.map((frame) => frame === chosen)) : found;
  if (!marks) return null;
  const { paths, stacks } = tree.event;
  for (const stack of stacks) {
    let at = stack.end - 1;
    while (at >= stack.first && !marks[paths[at]]) at--;
    stack.marked = at >= stack.first;
    stack.markDepth = stack.marked ? stack.height : 0;
    while (stack.markDepth && !marks[frameAt(tree, stack, stack.markDepth)]) stack.markDepth--;
  }
  return { marks, amount: markedAmount(stacks) };
}

const markedAmount = (stacks) => amountOf(stacks.filter((stack) => stack.marked));

// The stacks of a node that have a mark at its depth or beyond.
const markedWithin = (node) => node.stacks.filter((stack) => stack.markDepth >= node.depth);

