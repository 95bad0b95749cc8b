// outer calls middle, which calls leaf.
static mut SINK: u64 = 0;

#[inline(never)]
#[no_mangle]
fn leaf(n: u64) -> u64 {
    (0..n).fold(n, |sum, i| sum.wrapping_mul(sum).wrapping_add(i))
}

#[inline(never)]
#[no_mangle]
fn middle() {
    unsafe { SINK ^= leaf(300 + (SINK & 1)) }
}

#[inline(never)]
#[no_mangle]
fn outer() {
    (0..1000).for_each(|_| middle());
}

fn main() {
    let start = std::time::Instant::now();
    while start.elapsed().as_secs() < 1 {
        outer();
    }
}
