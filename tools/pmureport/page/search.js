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

// A chosen frame is marked alone. Each stack learns how deep in the tree its last mark is.
function markStacks(tree, found, chosen) {
  const marks = chosen ? Uint8Array.from(frames.map((frame) => frame === chosen)) : found;
  if (!marks) return null;
  const { paths, stacks } = tree.event;
  const amount = newAmount();
  for (const stack of stacks) {
    let at = stack.end - 1;
    while (at >= stack.first && !marks[paths[at]]) at--;
    stack.deepestMatch = at < stack.first ? 0 : stack.height;
    if (at >= stack.first) addStack(amount, stack);
    while (stack.deepestMatch && !marks[frameAt(tree, stack, stack.deepestMatch)])
      stack.deepestMatch--;
  }
  return { marks, amount };
}

// The stacks of a node that have a mark at its depth or beyond.
const markedStacks = (node) => node.stacks.filter((stack) => stack.deepestMatch >= node.depth);

