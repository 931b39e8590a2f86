package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.value.Text;
import dev.weir.etl.run.RunReport;
import dev.weir.service.runs.Dispatcher;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Stream;

/** One server's figures for Prometheus. Any user may read them, so no label names a namespace or an app. */
final class Metrics {
    private static final Set<String> METHODS = Set.of("GET", "PUT", "POST", "DELETE");

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Histogram requests = Histogram.builder()
            .name("weir_request_seconds")
            .help("The time that requests took")
            .labelNames("method", "status")
            .classicOnly()
            .withoutExemplars()
            .register(registry);
    private final Counter attempts = Counter.builder()
            .name("weir_attempts_total")
            .help("The attempts of runs that this server has ended")
            .labelNames("status")
            .withoutExemplars()
            .register(registry);
    private final Counter rejects = Counter.builder()
            .name("weir_rejects_total")
            .help("The records that their stages rejected")
            .withoutExemplars()
            .register(registry);

    Metrics() {
        JvmMetrics.builder().register(registry);
        Stream.of(RunReport.Status.values()).forEach(status -> attempts.initLabelValues(status.name()));
    }

    void watch(Dispatcher dispatcher) {
        GaugeWithCallback.builder()
                .name("weir_runs_running")
                .help("The runs that this server is running")
                .callback(gauge -> gauge.call(dispatcher.running()))
                .register(registry);
        GaugeWithCallback.builder()
                .name("weir_runs_waiting")
                .help("The runs that wait for any server")
                .callback(gauge -> gauge.call(dispatcher.waiting()))
                .register(registry);
    }

    void answered(String method, int status, long nanos) {
        requests.labelValues(METHODS.contains(method) ? method : "other", Integer.toString(status))
                .observe(nanos / 1e9);
    }

    void ended(RunReport report) {
        attempts.labelValues(report.status().name()).inc();
        report.stages().values().forEach(counts -> rejects.inc(counts.errors()));
    }

    Reply scrape() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, registry.scrape());
        return new Reply(200, Text.of(text.toString(UTF_8)))
                .with("Content-Type", PrometheusTextFormatWriter.CONTENT_TYPE);
    }
}
