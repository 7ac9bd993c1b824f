import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

final class Show {
    static void show(Object value) {
        System.out.println(Objects.requireNonNull(value));
    }

    static void fails(Runnable work) {
        try {
            work.run();
        } catch (IllegalArgumentException | IllegalStateException e) {
            show(e.getMessage());
        }
    }

    public static void main(String[] args) {
        Sample sample = Sample.of(2);
        sample.annotate("note");
        show(sample);
        show(Sample.LIMIT + Sample.GREETING + Arrays.toString(Sample.TABLE));
        show(Sample.small() + " " + Sample.boxed(1000) + Sample.missing() + Sample.sum(4));
        show(Sample.names());
        show((TreeMap<String, Double>) Sample.sorted(Map.of("a", 1.5)));
        show(Sample.level(Sample.LIMIT).get());
        show(Sample.point("here"));
        show(Sample.adder(Sample.Level.LOW).applyAsInt(1));
        show(Sample.adder(Sample.Level.HIGH).applyAsInt(1));
        show(Arrays.toString(Sample.array(new int[] {1})));
        fails(() -> Sample.of(-5));
        fails(() -> Sample.level(0));
    }
}
