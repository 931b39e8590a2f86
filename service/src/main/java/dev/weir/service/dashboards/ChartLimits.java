package dev.weir.service.dashboards;

import dev.weir.api.UserException;
import dev.weir.etl.config.Durations;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;

/**
 * The limits on the time and memory that a server spends on charts.
 *
 * @param timeout how long a query may take, including the time that it is queued
 * @param concurrency how many queries read data at once
 */
record ChartLimits(Duration timeout, int concurrency, long cacheBytes) {
    static final String TIMEOUT = "weir.charts.timeout";

    /** @throws UserException if one of the properties has an invalid value */
    static ChartLimits of(Configuration configuration) {
        return new ChartLimits(
                Durations.of(configuration, TIMEOUT, Duration.ofSeconds(30)),
                number(configuration, "weir.charts.concurrency", 2, 1),
                (long) number(configuration, "weir.charts.cache-mb", 32, 0) << 20);
    }

    private static int number(Configuration configuration, String key, int fallback, int least) {
        String given = configuration.getTrimmed(key, Integer.toString(fallback));
        if (!given.matches("[0-9]{1,4}") || Integer.parseInt(given) < least) {
            throw new UserException(key + " is a number from " + least + " to 9999, not \"" + given + "\".");
        }
        return Integer.parseInt(given);
    }
}
