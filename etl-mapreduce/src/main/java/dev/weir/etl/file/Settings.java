package dev.weir.etl.file;

import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The {@code settings} block. */
public record Settings(
        @Property("The YARN queue.") Optional<Name> queue,
        @Property("The time zone.") Optional<Name> zone,

        @Property(value = "The least that a line of the run's log weighs.", fallback = "info")
        LogLevel logLevel,

        @Property("How long one attempt may take.") Optional<Duration> timeout,

        @Property("How often a run that failed, and wrote nothing, is tried again.")
        Optional<Retries> retries,

        @Property(value = "The user to act as on the cluster.", reach = Property.Reach.ANYTHING)
        Optional<Name> runAs,

        @Property(value = "Hadoop properties.", mayBeEmpty = true, reach = Property.Reach.ANYTHING)
        Map<String, String> hadoop) {
    public static final Settings DEFAULTS = new Settings(
            Optional.empty(),
            Optional.empty(),
            LogLevel.INFO,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Map.of());

    /** The severity of a log line, from the lowest to the highest. */
    public enum LogLevel {
        DEBUG,
        INFO,
        WARN,
        ERROR
    }

    /** How many more attempts a failed run gets, and how long to wait before each. */
    public record Retries(
            @Property("How many more attempts to make.") long count,

            @Property(value = "The wait before each.", fallback = "30s")
            Duration delay) {}

    /** Reads the {@code settings} block. If the block is invalid, this reports the problem and returns the defaults. */
    static Settings read(Tree.Mapping block, Parameters parameters, Problems problems) {
        Settings settings = new ConfigBinder("`settings`", parameters, problems)
                .bind(Settings.class, block)
                .orElse(DEFAULTS);
        if (settings.queue().filter(name -> !name.text().matches("[^$\\s]+")).isPresent()) {
            problems.error(settings.queue().get().location(), "a queue's name has no space or $ in it.");
            return DEFAULTS;
        } else if (settings.runAs()
                .filter(name -> !name.text().matches(Identity.NAME))
                .isPresent()) {
            problems.error(settings.runAs().get().location(), "that is no user's name.");
            return DEFAULTS;
        } else if (settings.timeout().filter(Duration::isZero).isPresent()) {
            problems.error(
                    block.get("timeout").orElse(block).location(),
                    "a timeout of 0 would stop every run. Leave it out for no limit.");
        }
        try {
            settings.zoneId();
            return settings;
        } catch (DateTimeException e) {
            Name zone = settings.zone().orElseThrow();
            problems.error(zone.location(), "\"" + zone.text() + "\" is no time zone. Write one such as Europe/Paris.");
            return DEFAULTS;
        }
    }

    /**
     * Returns a copy of the configuration with these settings applied. Properties set with {@code -D} on the command line take precedence.
     */
    public Configuration applyTo(Configuration given) {
        Configuration settled = new Configuration(given);
        Map<String, String> all = new LinkedHashMap<>(hadoop);
        queue.ifPresent(name -> all.put(MRJobConfig.QUEUE_NAME, name.text()));
        runAs.ifPresent(name -> all.put(Identity.RUN_AS, name.text()));
        all.forEach((key, value) -> {
            String[] sources = given.getPropertySources(key);
            if (sources == null || !List.of(sources).contains("from command line")) {
                settled.set(key, value);
            }
        });
        return settled;
    }

    public ZoneId zoneId() {
        return zone.map(name -> ZoneId.of(name.text())).orElse(ZoneOffset.UTC);
    }
}
