package dev.weir.etl.file;

import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** One entry of {@code notify}. The engine parses and checks the entry, and does not send the notifications itself. */
public record Recipient(
        @Property(value = "The addresses to write to.", mayBeEmpty = true)
        List<Name> email,

        @Property(value = "A URL to post to.", reach = Property.Reach.ANYTHING)
        Optional<Name> webhook,

        @Property("A Kafka topic to send to.") Optional<Topic> kafka,

        @Property(value = "The statuses to tell of.", mayBeEmpty = true)
        List<Status> on,

        @Property("How often to send an e-mail of statistics.")
        Optional<Duration> statistics) {
    private static final Pattern ADDRESS = Pattern.compile("[A-Za-z0-9.!#%&'*+/=?^_~-]{1,64}@[A-Za-z0-9.-]{1,255}");
    private static final int MAX_ENTRIES = 20;

    /** A Kafka topic, and the connection or the brokers through which it is reached. */
    public record Topic(
            @Property("Its name.") String topic,

            @Property(value = "A connection of the type kafka.")
            Optional<String> connection,

            @Property(value = "Or some of the brokers.", reach = Property.Reach.ANYTHING)
            Optional<String> servers) {}

    /** The statuses of a run that a recipient can be notified of. */
    public enum Status {
        RUNNING,
        SUCCEEDED,
        FAILED,
        KILLED,
        /** The run has not started, or has not ended, by its schedule's deadline. */
        LATE
    }

    /**
     * Whether this recipient is notified of the status. An entry that lists no statuses gets every status but {@code RUNNING}, unless it
     * asks for statistics, in which case it gets none.
     */
    public boolean hearsOf(Status status) {
        return on.isEmpty() ? statistics.isEmpty() && status != Status.RUNNING : on.contains(status);
    }

    public static boolean isAddress(String text) {
        return ADDRESS.matcher(text).matches();
    }

    /** Returns the valid entries of {@code notify}. A missing secret is only a warning, since a notification must never fail a run. */
    static List<Recipient> read(List<Tree> entries, Parameters parameters, Problems problems) {
        if (entries.size() > MAX_ENTRIES) {
            problems.error(entries.get(MAX_ENTRIES).location(), "`notify` has at most " + MAX_ENTRIES + " entries.");
            return List.of();
        }
        List<Recipient> recipients = new ArrayList<>();
        for (Tree entry : entries) {
            Problems own = new Problems(problems.text(), problems.secrets());
            Optional<Recipient> read = PipelineFile.mapping(entry, "an entry of `notify`", own)
                    .flatMap(block ->
                            new ConfigBinder("`notify`", parameters.reportingTo(own), own).bind(Recipient.class, block))
                    .filter(recipient -> parameters.areSet(entry));
            read.ifPresent(recipient -> recipient.check(entry.location(), own));
            read.filter(recipient -> own.count(Problems.Severity.ERROR) == 0).ifPresent(recipients::add);
            problems.addWithLacksAsWarnings(own);
        }
        return recipients;
    }

    private void check(Location place, Problems problems) {
        if (email.isEmpty() && ((webhook.isEmpty() && kafka.isEmpty()) || statistics.isPresent())) {
            problems.error(
                    place,
                    "`notify` needs an `email`"
                            + (statistics.isPresent() ? " for its statistics." : ", a `webhook` or `kafka`."));
        } else if (kafka.filter(topic ->
                        topic.connection().isPresent() == topic.servers().isPresent())
                .isPresent()) {
            problems.error(place, "`notify` needs a `connection` or `servers` for Kafka, and not both.");
        } else if (statistics.filter(every -> every.toSeconds() < 1).isPresent()) {
            problems.error(place, "`notify` sends statistics at most once a second.");
        }
        email.stream()
                .filter(address -> !isAddress(address.text()))
                .forEach(address ->
                        problems.error(address.location(), "this is not one e-mail address. Write several as a list."));
        webhook.filter(url -> !url.text().matches("(?i)https?://[!-~]+"))
                .ifPresent(url -> problems.error(url.location(), "a webhook is an http or https URL."));
    }
}
