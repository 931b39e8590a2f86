package dev.weir.etl.job;

import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.MetricsAnnotations;
import org.jspecify.annotations.Nullable;

/**
 * A metrics system that keeps nothing. Hadoop's local runner registers new sources for each job and never removes them, so with Hadoop's
 * own metrics system a server's memory would grow with every preview. Starting that system also slows a run down.
 */
public final class UnkeptMetrics extends MetricsSystem {
    private UnkeptMetrics() {}

    /**
     * Installs this metrics system for the whole process. This also initialises SLF4J, which must not be used in the meantime, so a second
     * caller waits for the first.
     */
    public static synchronized void install() {
        DefaultMetricsSystem.setInstance(new UnkeptMetrics());
    }

    /** Builds the source without keeping it. Building sets the source's annotated fields, which it updates even if nothing reads them. */
    @Override
    public <T> T register(String name, String description, T source) {
        MetricsAnnotations.makeSource(source);
        return source;
    }

    @Override
    public <T extends MetricsSink> T register(String name, String description, T sink) {
        return sink;
    }

    @Override
    public void register(Callback callback) {}

    @Override
    public MetricsSystem init(String prefix) {
        return this;
    }

    @Override
    public @Nullable MetricsSource getSource(String name) {
        return null;
    }

    @Override
    public void unregisterSource(String name) {}

    @Override
    public void publishMetricsNow() {}

    @Override
    public boolean shutdown() {
        return true;
    }

    @Override
    public void start() {}

    @Override
    public void stop() {}

    @Override
    public void startMetricsMBeans() {}

    @Override
    public void stopMetricsMBeans() {}

    @Override
    public String currentConfig() {
        return "";
    }
}
