package dev.weir.etl.recover;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.FileSystems;
import dev.weir.values.io.Listings;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Hashes a source's files, so that a later run can tell whether it has the same input. */
final class InputFingerprints {
    /** The limits up to which contents are hashed. Within them, reading the files once more takes a fraction of a second. */
    private static final long MOST_BYTES = 256 << 20;

    private static final int MOST_FILES = 1000;

    /** Caches each hash of contents under the hash of the same files' listing, since a run may plan several times. */
    private final Map<String, String> contents = new HashMap<>();

    /** A hash of the files' paths, sizes and modification times. */
    static String ofListing(List<Path> files, Configuration configuration) throws IOException {
        return hash(statuses(files, configuration));
    }

    /**
     * A hash of the files' paths and bytes, so that a file which has been fetched again still counts as the same. An input that is
     * too large for that gets the hash of its listing.
     */
    String ofContent(List<Path> files, Configuration configuration) throws IOException {
        List<FileStatus> statuses = statuses(files, configuration);
        String listing = hash(statuses);
        if (statuses.size() > MOST_FILES
                || statuses.stream().mapToLong(FileStatus::getLen).sum() > MOST_BYTES) {
            return listing;
        } else if (!contents.containsKey(listing)) {
            List<String> each = new ArrayList<>();
            for (FileStatus file : statuses.stream().filter(FileStatus::isFile).toList()) {
                try (InputStream in =
                        FileSystems.of(file.getPath(), configuration).open(file.getPath())) {
                    // Standard input is kept under another path in each run.
                    boolean isPiped =
                            file.getPath().toString().equals(configuration.getRaw(FileSystems.STANDARD_INPUT));
                    each.add((isPiped ? "-" : file.getPath()) + " " + DigestUtils.sha256Hex(in));
                }
            }
            contents.put(listing, DigestUtils.sha256Hex(each.toString()));
        }
        return requireNonNull(contents.get(listing));
    }

    private static String hash(List<FileStatus> files) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        for (FileStatus file : files) {
            DigestUtils.updateDigest(
                    digest,
                    List.of(file.getPath(), file.getLen(), file.getModificationTime())
                            .toString());
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /**
     * Returns the files' statuses. An input format's paths may include globs, which have no status and are skipped. The files that a glob
     * matches are in {@code files} as well.
     */
    private static List<FileStatus> statuses(List<Path> files, Configuration configuration) throws IOException {
        try (Listings listings = new Listings(configuration, false)) {
            return listings.statuses(files);
        }
    }
}
