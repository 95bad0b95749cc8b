// outer calls middle, which calls leaf.
public class Spin {
    static int sink;

    static int leaf(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum = sum * sum + i;
        return sum;
    }

    static void middle() {
        sink += leaf(3000);
    }

    static void outer() {
        for (int i = 0; i < 1000; i++) middle();
    }

    public static void main(String[] arguments) {
        for (long start = System.nanoTime(); System.nanoTime() - start < 1500000000L; ) outer();
    }
}
