// outer calls middle, which calls leaf.
import java.lang.management.ManagementFactory;
import javax.management.ObjectName;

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

    public static void main(String[] arguments) throws Exception {
        // Once everything is compiled, write the map that names it.
        outer();
        ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "compilerPerfmap",
                null, null);
        for (long start = System.nanoTime(); System.nanoTime() - start < 1500000000L; ) outer();
    }
}
