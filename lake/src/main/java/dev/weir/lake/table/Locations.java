package dev.weir.lake.table;

import dev.weir.api.io.FileSystems;
import dev.weir.connectors.input.InputFile;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.Credentials;

/** Turns the locations that tables and metastores hold into Hadoop's paths. */
public final class Locations {
    private Locations() {}

    /** Checks a path that a table's metadata names. */
    public interface Guard {
        Guard NONE = path -> {};

        /** @throws UserException if the pipeline may not use it */
        void check(Path path) throws IOException;
    }

    /** Other engines write {@code s3://}, which is {@code s3a://} here unless Hadoop has a file system of that name. */
    public static Path path(String location, Configuration configuration) {
        boolean isS3 = location.startsWith("s3://") && configuration.get("fs.s3.impl") == null;
        return new Path(isS3 ? "s3a" + location.substring(2) : location);
    }

    /** A file that a table lists, once the guard has allowed it. */
    public static InputFile file(Path path, long length, Guard guard, Configuration configuration) throws IOException {
        guard.check(path);
        return new InputFile(
                FileSystems.of(path, configuration).makeQualified(path).toUri().toString(), length, InputFile.OF_TABLE);
    }

    /**
     * Gets the delegation tokens for a table's file system, which may be on another cluster than the run's scratch folder. See
     * {@link dev.weir.api.io.Authenticated}.
     */
    public static void addTokens(String location, Credentials credentials, Configuration configuration)
            throws IOException {
        TokenCache.obtainTokensForNamenodes(credentials, new Path[] {path(location, configuration)}, configuration);
    }
}
