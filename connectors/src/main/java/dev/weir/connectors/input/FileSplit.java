package dev.weir.connectors.input;

import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.values.io.Listings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;

/**
 * Part of a file. In a text file it owns each record that follows a line break from {@code start} up to, but not including, {@code end},
 * and the first split owns the first record too.
 *
 * @param expansion the estimated ratio of the records' size to the split's size in the file
 */
public record FileSplit(InputFile file, long start, long end, int expansion, List<String> hosts)
        implements Source.Split {
    /** The whole of a file, however long it turns out to be once decoded. */
    public static FileSplit whole(InputFile file) {
        return new FileSplit(file, 0, Long.MAX_VALUE, 1, List.of());
    }

    @Override
    public long bytes() {
        return (Math.min(end, file.length()) - start) * expansion;
    }

    @Override
    public void requireUnchanged(Configuration configuration) throws IOException {
        file.requireUnchanged(configuration);
    }

    /** Returns the block locations of each file that is not local. */
    public static Map<InputFile, BlockLocation[]> locate(List<InputFile> files, Configuration configuration)
            throws IOException {
        Map<InputFile, BlockLocation[]> blocks = new HashMap<>();
        try (Listings listings = new Listings(configuration, true)) {
            for (FileStatus file : listings.statuses(files.stream()
                    .filter(file -> file.substitute() == null)
                    .map(InputFile::path)
                    .filter(path -> !FileSystems.isLocal(path))
                    .toList())) {
                blocks.put(InputFile.of(file), ((LocatedFileStatus) file).getBlockLocations());
            }
        }
        return blocks;
    }

    /**
     * Cuts a file into splits of equal size, each of at most about {@code bytes}, and adds them to {@code splits}.
     *
     * @param located the result of {@link #locate}
     */
    public static void cut(
            InputFile file,
            long bytes,
            int expansion,
            Map<InputFile, BlockLocation[]> located,
            List<Source.Split> splits)
            throws IOException {
        long count = Math.max(0, file.length() - 1) / bytes + 1;
        long size = file.length() / count;
        BlockLocation[] blocks = located.getOrDefault(file, new BlockLocation[0]);
        for (long i = 0; i < count; i++) {
            long middle = i * size + size / 2;
            List<String> hosts = blocks.length == 0
                    ? List.of()
                    : List.of(
                            blocks[(int) Math.min(blocks.length - 1, middle / Math.max(1, blocks[0].getLength()))]
                                    .getHosts());
            splits.add(
                    new FileSplit(file, i * size, i == count - 1 ? Long.MAX_VALUE : (i + 1) * size, expansion, hosts));
        }
    }
}
