package dev.weir.lake.hive;

import java.io.File;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Hive's own settings, which a cluster keeps in {@code hive-site.xml}. */
public final class HiveSite {
    private static final String FILE = "hive-site.xml";

    private HiveSite() {}

    /** A copy of the configuration with that file from the class path, or from the folder that {@code HIVE_CONF_DIR} names. */
    public static Configuration addedTo(Configuration configuration) {
        Configuration site = new Configuration(configuration);
        site.addResource(FILE);
        Optional.ofNullable(System.getenv("HIVE_CONF_DIR"))
                .map(folder -> new File(folder, FILE))
                .filter(File::isFile)
                .ifPresent(file -> site.addResource(new Path(file.toURI())));
        return site;
    }

    public static Optional<String> metastoreIn(Configuration site) {
        return Stream.of("metastore.thrift.uris", "hive.metastore.uris")
                .map(key -> site.getTrimmed(key, ""))
                .filter(uri -> !uri.isEmpty())
                .findFirst();
    }
}
