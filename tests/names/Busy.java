public class Busy {
    static long churn(long seed) {
        for (int i = 0; i < 1000000; i++)
            seed = seed * 31 + (seed >> 7);
        return seed;
    }

    public static void main(String[] arguments) {
        long sum = 1;
        for (int i = 0; i < 2000; i++)
            sum += churn(sum);
        System.out.println(ProcessHandle.current().pid() + " " + sum);
    }
}
