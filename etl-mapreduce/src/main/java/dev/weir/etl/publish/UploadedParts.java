package dev.weir.etl.publish;

import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.values.io.FileStager;
import dev.weir.values.io.StagedFile;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;

/** Gives a task the files of a sink whose destination is on an object store. Each is uploaded under its final name. */
public final class UploadedParts implements FileSink.Parts {
    private static final String NAMING = "naming";

    private final Path partFolder;
    private final TaskAttemptID attempt;
    private final FileStager stager;
    private final Path destination;
    private final String suffix;
    private int count;

    /**
     * @param partFolder the folder that {@link Publication#partFolder} returned for the sink and the job
     */
    public UploadedParts(
            Path partFolder, TaskAttemptID attempt, FileStager.LocalFiles localFiles, Configuration configuration)
            throws IOException {
        this.partFolder = partFolder;
        this.attempt = attempt;
        this.stager = new FileStager(partFolder.getParent(), attempt.toString(), localFiles, configuration);
        String[] naming = FileSystems.readSmall(new Path(partFolder.getParent(), NAMING), configuration)
                .split(" ", 2);
        if (naming.length < 2) {
            throw new IOException("The run's folder has gone from " + partFolder.getParent());
        }
        this.destination = new Path(URI.create(naming[0]));
        this.suffix = naming[1];
    }

    /** Tells the run's tasks which folder their files are for, and what their names end in. */
    static void announce(RunFolder run, Path destination, String suffix) throws IOException {
        run.target()
                .writeWhole(new Path(run.path(), NAMING), destination.toUri().toString() + " " + suffix);
    }

    /**
     * Returns the path to write the next file to. The final names sort in the order of the jobs, of their tasks, and of each task's files.
     */
    @Override
    public Path next(List<String> partition) throws IOException {
        String name = String.format(
                Locale.ROOT,
                "part-%03d%d%05d%05d%s",
                Integer.parseInt(partFolder.getName().substring(Publication.JOB_PREFIX.length())),
                attempt.getTaskType() == TaskType.MAP ? 0 : 1,
                attempt.getTaskID().getId(),
                count++,
                suffix);
        return stager.stage(FileSystems.child(RunFolder.under(destination, partition), name));
    }

    /** Uploads the closed files, and gives the task's commit message. */
    public String upload(Runnable progress) throws IOException {
        return StagedFile.format(stager.finish(progress));
    }
}
