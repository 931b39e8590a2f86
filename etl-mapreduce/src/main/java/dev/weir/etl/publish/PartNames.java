package dev.weir.etl.publish;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Names the files in an output folder: {@code part-00000-RUNID.csv}. The name of an appended file also holds a work id, as in
 * {@code part-00000-RUNID-wID.csv}. So the files themselves show what has been appended, for exactly as long as they exist.
 *
 * @param workId the hash that identifies the sink's records, or an empty string if there is none
 */
public record PartNames(String runId, String workId) {
    private static final Pattern APPENDED = Pattern.compile("(?s)part-[0-9]+-(.+)-w([0-9a-f]{32})(\\..*)?");

    /** Returns the name of one of {@code count} files. The number is padded with zeros, so that the names sort in numeric order. */
    String of(int number, int count, String extension) {
        String digits = "%0" + Math.max(5, Integer.toString(count).length()) + "d";
        return "part-" + String.format(Locale.ROOT, digits, number) + suffix(extension);
    }

    /** What follows a file's number. */
    String suffix(String extension) {
        return "-" + runId + (workId.isEmpty() ? "" : "-w" + workId) + extension;
    }

    /** Whether a file of this name is one that the run wrote. */
    static boolean isOfRun(String name, String runId) {
        return name.matches("(?s)part-[0-9]+-" + Pattern.quote(runId) + "(-w[0-9a-f]{32})?(\\..*)?");
    }

    /** Whether the destination, in any of its partitions, holds a file with this work id from a run whose id {@code runs} accepts. */
    public static boolean anyOf(Target target, String workId, Predicate<String> runs) throws IOException {
        for (Deque<Path> folders = new ArrayDeque<>(List.of(target.path())); !folders.isEmpty(); ) {
            for (FileStatus file : target.list(folders.pop())) {
                String name = file.getPath().getName();
                Matcher appended = APPENDED.matcher(name);
                if (file.isDirectory() && name.indexOf('=') > 0) {
                    folders.push(file.getPath());
                } else if (appended.matches() && appended.group(2).equals(workId) && runs.test(appended.group(1))) {
                    return true;
                }
            }
        }
        return false;
    }
}
