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
 * Names the files in an output folder: {@code part-00000-RUNID.csv}. A file that was appended also has the id of its run's work, as
 * in {@code part-00000-RUNID-wID.csv}. So the files themselves show what has been appended, for exactly as long as they exist.
 *
 * @param workId empty if there is none
 */
public record PartNames(String runId, String workId) {
    private static final Pattern APPENDED = Pattern.compile("(?s)part-[0-9]+-(.+)-w([0-9a-f]{32})(\\..*)?");

    /** The names sort in the order of their numbers. */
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

    /** Whether a destination, in any of its partitions, holds a file of that work which one of these runs wrote. */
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
