// outer calls middle, which calls leaf.
function leaf(n) {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = (sum * 3 + i) | 0;
  return sum;
}

function middle() {
  return JSON.stringify({ sum: leaf(3000) }).length;
}

function outer() {
  let total = 0;
  for (let i = 0; i < 1000; i++) total += middle();
  return total;
}

for (const start = Date.now(); Date.now() - start < 1000; ) outer();
