package dev.weir.lake.emr;

import dev.weir.api.UserException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Where and how a run goes to EMR, from the properties that start with {@code weir.emr.}.
 *
 * @param cluster the id of a running cluster, or empty to start one for the run
 */
public record EmrSettings(Configuration configuration, Optional<String> cluster, Map<String, String> tags) {
    public static final String PREFIX = "weir.emr.";

    /** @throws UserException if a required property is missing or invalid */
    public static EmrSettings of(Configuration configuration, Optional<String> cluster, Map<String, String> tags) {
        EmrSettings settings = new EmrSettings(
                configuration,
                cluster.or(() -> Optional.ofNullable(configuration.getTrimmed(PREFIX + "cluster"))),
                tags);
        if (!settings.get("folder").orElse("").matches("s3a?://[^/]+/.+")) {
            throw new UserException("--on emr needs a folder on S3 for the jar and the pipeline: -D " + PREFIX
                    + "folder=s3a://BUCKET/weir");
        } else if (settings.cluster.isEmpty() && settings.get("release").isEmpty()) {
            throw new UserException(
                    "--on emr needs a running cluster, as --cluster j-ID, or the release of one to start, as -D "
                            + PREFIX + "release=emr-7.9.0");
        } else if (!settings.get("instances").orElse("1").matches("[1-9][0-9]{0,3}")) {
            throw new UserException(PREFIX + "instances needs a number from 1 to 9999.");
        }
        return settings;
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(configuration.getTrimmed(PREFIX + name)).filter(value -> !value.isEmpty());
    }

    public Path folder() {
        return new Path(get("folder").orElseThrow().replaceFirst("^s3:", "s3a:"));
    }

    /** Returns a path on S3 as EMR spells it, with {@code s3:} in place of {@code s3a:}. */
    static String forEmr(Path path) {
        return path.toString().replaceFirst("^s3a:", "s3:");
    }
}
