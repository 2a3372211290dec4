import com.example.compute.Compute;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** Calls the library as an app would, from a desktop JVM. Its argument is the cache folder. */
public final class OnDesktop {
    public static void main(String[] args) {
        float[] values = {2, 3, 4};
        try {
            Compute.square(values);
            throw new AssertionError("square ran before start");
        } catch (RuntimeException expected) {
            System.out.println("before start: " + expected.getMessage());
        }
        if (!Compute.start(args[0])) throw new AssertionError("there is no GPU");
        CompletableFuture.runAsync(() -> Compute.square(values)).join();
        System.out.println("squares: " + Arrays.toString(values));
        if (!Arrays.equals(values, new float[] {4, 9, 16})) throw new AssertionError("wrong squares");
    }
}
