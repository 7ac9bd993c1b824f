import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

final class Sample {
    static final int LIMIT = 10;
    static final String GREETING = "hello";
    static final byte[] TABLE = {4};

    enum Level { LOW, HIGH }

    record Point(int x, String label) {}

    private final long size;
    private String note;

    Sample(long size) {
        if (size < 0) {
            throw new IllegalArgumentException("negative");
        }
        this.size = size;
    }

    @Override
    public String toString() {
        return size + " " + note;
    }

    void annotate(String text) {
        note = text;
    }

    static Sample of(long size) {
        return new Sample(size);
    }

    static byte small() {
        return 3;
    }

    static Integer boxed(Integer n) {
        return n;
    }

    static String missing() {
        return null;
    }

    static int sum(int n) {
        int total = 0;
        for (int i = 1; i <= n; i++) {
            if (i == 3) {
                continue;
            }
            total += i;
        }
        return total;
    }

    static List<String> names() {
        List<String> all = new ArrayList<>();
        all.add("one");
        return all;
    }

    static Map<String, Double> sorted(Map<String, Double> all) {
        return new TreeMap<>(all);
    }

    static Optional<Level> level(int n) {
        final Level level;
        switch (n) {
        case LIMIT:
            level = Level.HIGH;
            break;
        default:
            throw new IllegalStateException("unknown");
        }
        return Optional.of(level);
    }

    static Point point(Object thing) {
        if (!(thing instanceof String label)) {
            return null;
        }
        return new Point(7, label);
    }

    static IntUnaryOperator adder(Level level) {
        int step = switch (level) {
            case LOW -> 1;
            case HIGH -> {
                yield 2;
            }
        };
        return n -> n + step;
    }

    static int[] array(int[] all) {
        return all;
    }
}
