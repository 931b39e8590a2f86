package dev.weir.service.history;

import dev.weir.metadata.entity.Document;
import dev.weir.service.store.Rows;
import dev.weir.store.RowKeys;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** The audit trail of who changed or started what. Each event is listed for its namespace, and again for its app if it has one. */
public record Audit(Rows rows) {
    /** Takes the place of the namespace in events that belong to no namespace, such as a change to a user. */
    public static final String SERVER = "";

    private static final String AUDIT = "audit";

    /**
     * @param app empty for none
     * @param action as a request would spell it, such as {@code PUT apps/late}
     * @param outcome {@code done}, {@code refused} or {@code failed}, or the run that it started
     */
    public void add(String namespace, String app, String user, String action, String outcome) throws IOException {
        Instant now = Instant.now();
        Document event = new Document()
                .with("time", now.truncatedTo(ChronoUnit.MILLIS))
                .with("user", user)
                .with("action", action)
                .with("outcome", outcome)
                .with("app", app);
        String place = RowKeys.descending(ChronoUnit.MICROS.between(Instant.EPOCH, now))
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        rows.put(keys(namespace, app, place).stream()
                .map(key -> new Rows.Row(key, event))
                .toList());
    }

    private static List<List<String>> keys(String namespace, String app, String place) {
        return Stream.of(app, "")
                .distinct()
                .map(owner -> List.of(AUDIT, namespace, owner, place))
                .toList();
    }

    /** @param before the {@code cursor} of the last event of the page before, or empty */
    public List<Map<String, Object>> list(String namespace, String app, String before, int limit) throws IOException {
        return rows.page(List.of(AUDIT, namespace, app), before, limit).stream()
                .map(row -> row.value().with("cursor", row.key().get(3)).members())
                .toList();
    }

    /** Deletes up to {@code most} events from before a time, and returns how many it deleted. */
    public int deleteBefore(String namespace, Instant time, int most) throws IOException {
        List<Rows.Row> old = rows.scan(
                List.of(AUDIT, namespace, ""),
                List.of(RowKeys.descending(Math.max(0, time.toEpochMilli()) * 1000)),
                most);
        rows.delete(old.stream()
                .flatMap(
                        row -> keys(namespace, row.value().get("app"), row.key().get(3)).stream())
                .toList());
        return old.size();
    }
}
