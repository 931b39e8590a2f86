package dev.weir.etl.task;

import dev.weir.api.io.Source;
import java.io.Serializable;
import java.net.URI;

/** One mapper input: a split of a source, or a file of stored frames. A task gets one or more, all for the same step. */
public final class MapInput implements Serializable {
    private static final long serialVersionUID = 1;

    private final int step;
    private final Source.Split split;
    private transient boolean unfinished;
    private transient long bytesRead;

    /** Frames that an earlier job stored for this job's shuffle. */
    public record Stored(URI file, long bytes) implements Source.Split {}

    public MapInput(int step, Source.Split split) {
        this.step = step;
        this.split = split;
    }

    public int step() {
        return step;
    }

    public Source.Split split() {
        return split;
    }

    /** Whether the mapper stopped only to let Hadoop see its progress, and wants this piece again. */
    public boolean isUnfinished() {
        return unfinished;
    }

    public long bytesRead() {
        return bytesRead;
    }

    void pause(boolean more, long read) {
        unfinished = more;
        bytesRead = read;
    }
}
