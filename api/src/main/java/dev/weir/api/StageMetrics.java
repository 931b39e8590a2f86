package dev.weir.api;

/** A stage's own counts, which the run's report sums over the tasks that committed. */
public interface StageMetrics {
    /** Adds to a named count. Each call looks the name up, so add in batches on a hot path. */
    void count(String name, long delta);

    /**
     * Records a finite number that describes the stage's whole result, such as a model's accuracy. Measures are not
     * summed, so only one task should give each. A sink's measures also become properties of its dataset in the catalog.
     */
    default void measure(String name, double value) {}
}
