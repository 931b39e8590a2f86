package dev.weir.cli;

import dev.weir.etl.run.RunReport;
import dev.weir.etl.task.StageCounts;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.stream.Collectors;

/** A run's report, as people read it. */
final class Reports {
    private Reports() {}

    static String table(RunReport report, Duration took) {
        TextTable table = new TextTable(5, 1, 2, 3);
        table.row("stage", "in", "out", "errors", "");
        report.stages()
                .forEach((name, counts) -> table.row(
                        name,
                        number(counts.in()),
                        number(counts.out()),
                        number(counts.errors()),
                        counts.named().entrySet().stream()
                                .map(count -> number(count.getValue()) + " " + count.getKey())
                                .collect(Collectors.joining(", "))));
        return report.stages().isEmpty()
                ? "Nothing is new."
                : table + measures(report) + "\n\nSucceeded in " + BigDecimal.valueOf(took.toMillis() / 100, 1)
                        + " s, with " + TextTable.counted(report.jobs(), "job") + ".";
    }

    /** A paragraph for each stage that has measures. */
    private static String measures(RunReport report) {
        return StageCounts.measuresOf(report.stages()).entrySet().stream()
                .map(stage -> stage.getValue().entrySet().stream()
                        .map(measure -> measure.getKey() + " " + measure.getValue())
                        .collect(Collectors.joining(", ", "\n\nMeasures of " + stage.getKey() + ": ", "")))
                .collect(Collectors.joining());
    }

    private static String number(long count) {
        return Long.toString(count).replaceAll("\\B(?=([0-9]{3})+$)", ",");
    }
}
