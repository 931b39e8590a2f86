package dev.weir.etl.task;

import dev.weir.api.io.FileSystems;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/** A job's scratch folder, through which its tasks and the driver tell each other what Hadoop has no channel for. */
public record JobFolder(URI location) implements Serializable {
    private static final String COMMITTED = "committed-";

    /** A signal to the job's tasks. A flag is raised by creating a folder of its name. */
    public enum Flag {
        /** The job's output will be thrown away, so tasks need only finish their findings. */
        VOID,
        /** Tasks should fail now. The local runner neither stops queued tasks after a failure nor waits on a kill. */
        STOP
    }

    public Path path() {
        return new Path(location);
    }

    /** Where a local job keeps its own files, which must be on the local disk even if this folder is not. */
    public java.nio.file.Path local() {
        return FileSystems.isLocal(path())
                ? FileSystems.toLocal(path())
                : java.nio.file.Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** Where the committer puts the committed tasks' reports and frames. */
    public Path output() {
        return new Path(path(), "output");
    }

    /** Returns the prefix of the names of the files that hold the frames stored for a step. */
    public static String framesOf(int step) {
        return "frames-" + step + "-";
    }

    public void raise(Flag flag, Configuration configuration) throws IOException {
        // The flag is a folder, since any number of tasks may create the same folder at once.
        FileSystems.of(path(), configuration).mkdirs(new Path(path(), flag.name()));
    }

    boolean isRaised(Flag flag, Configuration configuration) throws IOException {
        return FileSystems.of(path(), configuration).exists(new Path(path(), flag.name()));
    }

    /** Records why a task attempt failed, since Hadoop's local runner does not pass the reason on to the driver. */
    void recordFailure(TaskAttemptID attempt, String reason, Configuration configuration) throws IOException {
        ObjectSerializer.write(new Path(path(), "failure-" + attempt), reason, configuration);
    }

    /** Returns the reason recorded by the task attempt that failed last, or empty if no task attempt recorded one. */
    public Optional<String> failure(Configuration configuration) throws IOException {
        Optional<FileStatus> last = list(path(), "failure-", configuration).stream()
                .filter(file -> file.getLen() > 0)
                .max(Comparator.comparingLong(FileStatus::getModificationTime));
        return last.isEmpty()
                ? Optional.empty()
                : Optional.of(ObjectSerializer.read(last.get().getPath(), String.class, configuration));
    }

    /** The committed tasks' reports: the mappers' and then the reducers', each in order. */
    public List<TaskReport> reports(Configuration configuration) throws IOException {
        List<TaskReport> reports = new ArrayList<>();
        for (FileStatus file : committed(TaskReport.PREFIX, configuration)) {
            reports.add(ObjectSerializer.read(file.getPath(), TaskReport.class, configuration));
        }
        return reports;
    }

    public List<FileStatus> frames(int step, Configuration configuration) throws IOException {
        return committed(framesOf(step), configuration);
    }

    /**
     * Returns the path of the marker that names the committed task attempt on an object store. That task attempt's files stay in a folder
     * that is named after it.
     */
    public static Path commitMarker(Path output, TaskAttemptID attempt) {
        return new Path(
                output, COMMITTED + attempt.getTaskType() + attempt.getTaskID().getId());
    }

    private List<FileStatus> committed(String prefix, Configuration configuration) throws IOException {
        if (!FileSystems.isObjectStore(path())) {
            return list(output(), prefix, configuration);
        }
        List<FileStatus> files = new ArrayList<>();
        for (FileStatus marker : list(output(), COMMITTED, configuration)) {
            files.addAll(list(
                    new Path(output(), FileSystems.readSmall(marker.getPath(), configuration)), prefix, configuration));
        }
        files.sort(Comparator.comparing(file -> file.getPath().getName()));
        return files;
    }

    private static List<FileStatus> list(Path folder, String prefix, Configuration configuration) throws IOException {
        return Stream.of(FileSystems.of(folder, configuration)
                        .listStatus(folder, file -> file.getName().startsWith(prefix)))
                .sorted()
                .toList();
    }
}
