package dev.weir.service.notify;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStatus;
import dev.weir.service.history.RunStore;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of a periodic e-mail about an app's runs. */
public final class DigestText {
    private static final int PAGE = 500;

    private final Map<RunStatus, Long> statuses = new EnumMap<>(RunStatus.class);
    private final Map<String, Long> records = new LinkedHashMap<>();
    private final java.util.LongSummaryStatistics millis = new java.util.LongSummaryStatistics();
    private String lastFailure = "";

    private DigestText() {}

    /** Returns the statistics of the app's runs that were created at or after {@code from} and before {@code to}. */
    public static String of(RunStore runs, EntityId app, Instant from, Instant to) throws IOException {
        DigestText statistics = new DigestText();
        for (Optional<RunRecord> last = Optional.empty(); ; ) {
            List<RunRecord> page = runs.list(app.namespace(), app.name(), "", last, PAGE);
            page.stream()
                    .filter(run ->
                            !run.created().isBefore(from) && run.created().isBefore(to))
                    .forEach(statistics::add);
            if (page.size() < PAGE || page.get(PAGE - 1).created().isBefore(from)) {
                return "From " + from.truncatedTo(ChronoUnit.SECONDS) + " to " + to.truncatedTo(ChronoUnit.SECONDS)
                        + ", in the namespace " + app.namespace() + "\n\n" + statistics;
            }
            last = Optional.of(page.get(PAGE - 1));
        }
    }

    private void add(RunRecord run) {
        statuses.merge(run.status(), 1L, Long::sum);
        if (run.status() == RunStatus.SUCCEEDED) {
            millis.accept(run.duration().toMillis());
            Stream.of("read", "written", "rejected").forEach(kind -> records.merge(kind, run.total(kind), Long::sum));
        } else if (run.status() == RunStatus.FAILED && lastFailure.isEmpty()) {
            lastFailure = "\nThe last failure, of the run " + run.id() + ":\n" + run.failure() + "\n";
        }
    }

    private static String list(Map<?, Long> counts) {
        return counts.entrySet().stream()
                .map(each -> String.format(Locale.ROOT, "%,d %s", each.getValue(), each.getKey())
                        .toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
    }

    @Override
    public String toString() {
        return "Runs: " + (statuses.isEmpty() ? "none" : list(statuses)) + "\n"
                + (records.isEmpty()
                        ? ""
                        : String.format(
                                Locale.ROOT,
                                "Records of those that succeeded: %s%nTime: %.1f s on average, %.1f s at most%n",
                                list(records),
                                millis.getAverage() / 1000,
                                millis.getMax() / 1000.0))
                + lastFailure;
    }
}
