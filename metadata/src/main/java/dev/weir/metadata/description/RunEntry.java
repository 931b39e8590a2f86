package dev.weir.metadata.description;

import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import java.time.Instant;
import java.util.Map;

/**
 * What one run did.
 *
 * @param logicalTime the value of {@code ${run:time}}, as it was given to the run
 * @param actor who the run acted for, which decides whose datasets it may move
 * @param counts the number of records that each source read and each sink wrote, by stage
 */
public record RunEntry(
        String id,
        Instant started,
        Instant ended,
        String logicalTime,
        Actor actor,
        AppDescription app,
        Map<String, Long> counts) {
    /** How many records it wrote to a dataset. */
    public long records(EntityId written) {
        return app.data().stream()
                .filter(use -> use.access() == Access.WRITE && use.entity().equals(written))
                .mapToLong(use -> counts.getOrDefault(use.stage(), 0L))
                .sum();
    }

    public Document toDocument() {
        return actor.addTo(app.toDocument())
                .with("run", id)
                .with("started", started.toEpochMilli())
                .with("ended", ended.toEpochMilli())
                .with("logicalTime", logicalTime)
                .with("counts", counts);
    }

    public static RunEntry of(Document json) {
        Instant started = Instant.ofEpochMilli(json.<Long>get("started"));
        return new RunEntry(
                json.get("run"),
                started,
                Instant.ofEpochMilli(json.<Long>get("ended")),
                // An entry of version 0.1 has no logical time. By default that is the run's start.
                json.has("logicalTime") ? json.text("logicalTime") : started.toString(),
                Actor.in(json, Actor.UNKNOWN),
                AppDescription.of(json),
                json.get("counts"));
    }
}
