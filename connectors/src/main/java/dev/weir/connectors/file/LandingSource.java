package dev.weir.connectors.file;

import dev.weir.api.io.Incremental;
import dev.weir.api.io.Source;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** An incremental source that reads only the files that its {@code mark} does not yet record as loaded. */
final class LandingSource extends ForwardingSource implements Incremental {
    private static final long serialVersionUID = 1;

    private final transient LoadedFiles mark;
    private final boolean hasNewFiles;

    /** @param inner the source that reads the new files. If there are none, it only supplies the schema */
    LandingSource(Source inner, LoadedFiles mark, boolean hasNewFiles) {
        super(inner);
        this.mark = mark;
        this.hasNewFiles = hasNewFiles;
    }

    @Override
    public long bytes() {
        return hasNewFiles ? inner.bytes() : 0;
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        return hasNewFiles ? inner.splits(splitBytes, configuration) : List.of();
    }

    @Override
    public String markPath() {
        return mark.path();
    }

    @Override
    public String markBefore() {
        return mark.before();
    }

    @Override
    public String markAfter() {
        return mark.after();
    }
}
