package dev.weir.service.schedule;

import dev.weir.api.plugin.Name;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.Recipient;
import dev.weir.etl.text.Problems;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.RunStore;
import dev.weir.service.notify.DigestText;
import dev.weir.service.notify.Mailer;
import dev.weir.service.store.Rows;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The periodic e-mails of statistics. A row for each app and period says when the last was sent. */
public record Digests(Rows rows, Apps apps, RunStore runs, PipelineEnvironment environment) {
    private static final Logger LOG = LoggerFactory.getLogger(Digests.class);
    private static final String DIGEST = "digest";

    /** Keeps the rows in step with a pipeline that has been deployed or deleted. */
    public void follow(EntityId app, List<Recipient> recipients) throws IOException {
        Set<List<String>> wanted = recipients.stream()
                .flatMap(recipient -> recipient.statistics().stream())
                .map(period -> List.of(DIGEST, app.namespace(), app.name(), period.toString()))
                .collect(Collectors.toSet());
        for (List<String> key : wanted) {
            rows.create(key, new Document().with("sent", System.currentTimeMillis()));
        }
        rows.delete(rows.scan(List.of(DIGEST, app.namespace(), app.name())).stream()
                .map(Rows.Row::key)
                .filter(key -> !wanted.contains(key))
                .toList());
    }

    /** Sends the e-mails that are due. Other servers may be doing the same. */
    public void tick() throws IOException {
        for (Rows.Row row : rows.scan(List.of(DIGEST))) {
            Duration period = Duration.parse(row.key().get(3));
            Instant from = Instant.ofEpochMilli(row.value().number("sent"));
            Instant to = new Timetable.Every(period, from).latest(from, Instant.now());
            String claim = UUID.randomUUID().toString();
            if (to.isAfter(from)
                    && rows.update(
                                    row.key(),
                                    present -> present.map(now -> now.number("sent") == from.toEpochMilli()
                                            ? now.with("sent", to.toEpochMilli())
                                                    .with("claim", claim)
                                            : now))
                            .filter(now -> now.text("claim").equals(claim))
                            .isPresent()) {
                send(EntityId.app(row.key().get(1), row.key().get(2)), period, from, to);
            }
        }
    }

    private void send(EntityId app, Duration period, Instant from, Instant to) {
        try {
            WorkingCopy copy = apps.get(app);
            List<String> addresses = PipelineFile.read(
                            Map.of(),
                            environment.configuration(app.namespace(), copy.trusted()),
                            new Problems(copy.text()))
                    .stream()
                    .flatMap(file -> file.recipients().stream())
                    .filter(recipient -> recipient.statistics().equals(Optional.of(period)))
                    .flatMap(recipient -> recipient.email().stream())
                    .map(Name::text)
                    .distinct()
                    .toList();
            if (!addresses.isEmpty()) {
                new Mailer(environment.configuration())
                        .send(addresses, "Weir: statistics of " + app.name(), DigestText.of(runs, app, from, to));
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot send the statistics of {}: {}", app, e.getMessage());
        }
    }
}
