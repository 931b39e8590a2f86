package dev.weir.metadata.openlineage;

import dev.weir.api.io.Dataset;
import dev.weir.metadata.entity.EntityId;
import java.net.URL;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A dataset's name by OpenLineage's naming conventions, so that Weir's events and other tools' events name the same data alike. */
record DatasetName(String namespace, String name) {
    private static final Pattern URL = Pattern.compile("(?s)([a-z][a-z0-9+.-]*)://([^/]*)/(.*)");

    /** The name in Weir's own catalog. */
    static DatasetName own(EntityId data) {
        return new DatasetName("weir://" + data.namespace(), data.name());
    }

    /**
     * The name for where the data lies, or nothing if there is no convention for such a place.
     *
     * @param description what the stage said of the data. It is empty for a stage that found the dataset by its name
     */
    static Optional<DatasetName> at(String location, Optional<Dataset> description) {
        Matcher url = URL.matcher(location);
        if (location.startsWith("jdbc:")) {
            return DatabaseTableNames.at(location, description);
        } else if (location.startsWith("file:/")) {
            return Optional.of(new DatasetName("file", location.replaceFirst("^file:(//(?=/))?", "")));
        } else if (!url.matches()) {
            return Optional.empty();
        }
        String scheme = url.group(1);
        String authority = url.group(2);
        String path = url.group(3);
        return Optional.of(
                switch (scheme) {
                    case "kafka" -> new DatasetName("kafka://" + authority.split(",", -1)[0].strip(), path);
                    case "hive" -> new DatasetName("hive://" + authority, path);
                    case "iceberg" ->
                        new DatasetName("iceberg://" + authority, path.substring(path.lastIndexOf('/') + 1));
                    case "s3", "s3a", "s3n" -> object("s3://" + authority, path);
                    case "gs", "wasb", "wasbs", "abfs", "abfss" -> object(scheme + "://" + authority, path);
                    default -> new DatasetName(scheme + "://" + authority, "/" + path);
                });
    }

    /** An object's key has no leading slash. */
    private static DatasetName object(String bucket, String key) {
        return new DatasetName(bucket, key.isEmpty() ? "/" : key);
    }
}
