package dev.weir.service.notify;

import dev.weir.api.plugin.Name;
import dev.weir.etl.config.Durations;
import dev.weir.etl.file.Recipient;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Notifies a pipeline's recipients of the status of one of its runs. */
public record Notices(List<Recipient> recipients, Mailer mailer, KafkaNotices kafka) {
    /** @param failures receives the reason for each notice that could not be sent */
    public void send(RunRecord run, Consumer<String> failures) {
        if (!recipients.isEmpty()) {
            send(
                    new Notice(
                            Recipient.Status.valueOf(run.status().name()),
                            run.request().app(),
                            headline(run),
                            body(run),
                            run.report()),
                    failures);
        }
    }

    /** @param instance empty for the app's own schedule */
    public void sendLate(EntityId app, String instance, String message, Consumer<String> failures) {
        Document members = new Document()
                .with("app", app.name())
                .with("status", Recipient.Status.LATE.name())
                .with("message", message);
        send(
                new Notice(
                        Recipient.Status.LATE,
                        app,
                        subject(app, instance) + " is late",
                        message + "\n\nNamespace: " + app.namespace() + "\n",
                        (instance.isEmpty() ? members : members.with("instance", instance)).members()),
                failures);
    }

    private static String subject(EntityId app, String instance) {
        return "Weir: " + app.name() + (instance.isEmpty() ? "" : " (" + instance + ")");
    }

    private record Notice(
            Recipient.Status status, EntityId app, String headline, String body, Map<String, Object> members) {}

    private void send(Notice notice, Consumer<String> failures) {
        for (Recipient recipient : recipients) {
            if (!recipient.hearsOf(notice.status())) {
                continue;
            }
            try {
                if (!recipient.email().isEmpty()) {
                    mailer.send(recipient.email().stream().map(Name::text).toList(), notice.headline(), notice.body());
                }
            } catch (IOException | RuntimeException e) {
                failures.accept("Could not send the e-mail: " + e.getMessage() + ".");
            }
            try {
                if (recipient.webhook().isPresent()) {
                    new Webhook(recipient.webhook().get().text()).post(json(notice));
                }
            } catch (IOException | RuntimeException e) {
                failures.accept("Could not call the webhook: " + e.getMessage() + ".");
            }
            try {
                if (recipient.kafka().isPresent()) {
                    kafka.send(recipient.kafka().get(), notice.app(), json(notice));
                }
            } catch (IOException | RuntimeException e) {
                failures.accept("Could not tell Kafka. Weir " + e.getMessage());
            }
        }
    }

    private static Map<String, Object> json(Notice notice) {
        // Chat services show this member, and would take a name in angle brackets for a link or a mention.
        String text =
                notice.headline().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return new Document(new LinkedHashMap<>(notice.members()))
                .with("namespace", notice.app().namespace())
                .with("text", text)
                .members();
    }

    private static String headline(RunRecord run) {
        RunRequest request = run.request();
        return subject(request.app(), request.instance()) + " "
                + switch (run.status()) {
                    case SUCCEEDED -> "succeeded";
                    case FAILED -> "failed";
                    case KILLED -> "was stopped";
                    case PENDING, RUNNING -> "has started";
                };
    }

    private static String body(RunRecord run) {
        StringBuilder text = new StringBuilder(run.failure().isEmpty() ? "" : run.failure() + "\n\n");
        text.append("Run: ")
                .append(run.id())
                .append("\nNamespace: ")
                .append(run.namespace())
                .append("\nStarted by: ")
                .append(run.request().user())
                .append("\nTime taken: ")
                .append(Durations.show(run.duration().truncatedTo(ChronoUnit.SECONDS)))
                .append("\n\n");
        run.stages()
                .forEach((stage, counts) -> text.append(String.format(
                        Locale.ROOT,
                        "%s: %,d in, %,d out, %,d errors%n",
                        stage,
                        counts.get("in"),
                        counts.get("out"),
                        counts.get("errors"))));
        return text.toString();
    }
}
