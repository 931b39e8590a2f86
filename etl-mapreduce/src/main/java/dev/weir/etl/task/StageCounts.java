package dev.weir.etl.task;

import dev.weir.api.StageMetrics;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** One stage's counts, in one task or summed over many. */
public final class StageCounts implements StageMetrics, Serializable {
    private static final long serialVersionUID = 1;

    /** The most reject codes that are counted separately, since a plugin could make up a new code for each record. */
    private static final int MAX_CODES = 100;

    long in;
    long out;
    long errors;
    private final Map<String, Long> named = new TreeMap<>();
    private final Map<String, Long> rejects = new TreeMap<>();
    private final Map<String, BigDecimal> measures = new TreeMap<>();

    @Override
    public void count(String name, long delta) {
        named.merge(name, delta, Long::sum);
    }

    @Override
    public void measure(String name, double value) {
        BigDecimal shortest = BigDecimal.valueOf(value).stripTrailingZeros();
        measures.put(name, shortest.scale() < 0 ? shortest.setScale(0) : shortest);
    }

    /** What the stage has measured of its result, such as a model's accuracy. */
    public Map<String, BigDecimal> measures() {
        return Collections.unmodifiableMap(measures);
    }

    /** The measures of those stages that have any, by stage. */
    public static Map<String, Map<String, BigDecimal>> measuresOf(Map<String, StageCounts> stages) {
        Map<String, Map<String, BigDecimal>> all = new LinkedHashMap<>();
        stages.forEach((stage, counts) -> all.put(stage, counts.measures()));
        all.values().removeIf(Map::isEmpty);
        return all;
    }

    void reject(String code) {
        errors++;
        addRejects(code, 1);
    }

    private void addRejects(String code, long count) {
        rejects.merge(rejects.size() < MAX_CODES || rejects.containsKey(code) ? code : "(others)", count, Long::sum);
    }

    /** Returns the number of the stage's rejects for each reject code. */
    public Map<String, Long> rejects() {
        return Collections.unmodifiableMap(rejects);
    }

    public void add(StageCounts other) {
        other.rejects.forEach(this::addRejects);
        in += other.in;
        out += other.out;
        errors += other.errors;
        other.named.forEach(this::count);
        measures.putAll(other.measures);
    }

    public long in() {
        return in;
    }

    public long out() {
        return out;
    }

    public long errors() {
        return errors;
    }

    /** All its counts by name, as a report gives them. */
    public Map<String, Long> toMap() {
        Map<String, Long> all = new LinkedHashMap<>();
        all.put("in", in);
        all.put("out", out);
        all.put("errors", errors);
        named.forEach(all::putIfAbsent);
        return all;
    }

    /** What the stage counted for itself, such as the empty rows that it skipped. */
    public Map<String, Long> named() {
        return Collections.unmodifiableMap(named);
    }

    /** Rebuilds the counts from the result of {@link #toMap}, in which each number has been turned into text. */
    public static StageCounts of(Map<String, String> all) {
        StageCounts counts = new StageCounts();
        all.forEach((name, text) -> {
            long count = Long.parseLong(text);
            switch (name) {
                case "in" -> counts.in = count;
                case "out" -> counts.out = count;
                case "errors" -> counts.errors = count;
                default -> counts.count(name, count);
            }
        });
        return counts;
    }
}
