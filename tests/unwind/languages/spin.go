// outer calls middle, which calls a leaf without a frame, and allocates.
package main

import "time"

var kept []byte

//go:noinline
func leaf(n int) (sum int) {
	for i := 0; i < n; i++ {
		sum = sum*sum + i
	}
	return
}

//go:noinline
func middle() { kept = make([]byte, 100+leaf(300)&7) }

//go:noinline
func outer() {
	for i := 0; i < 1000; i++ {
		middle()
	}
}

func main() {
	for start := time.Now(); time.Since(start) < time.Second; {
		outer()
	}
}
