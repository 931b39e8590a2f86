package dev.weir.etl.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Marked;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Presents an incremental source's mark as a file sink, so that it is published with the run's other files. No task writes to it. */
public record MarkFile(Marked source) implements FileSink {
    @Override
    public Destination destination() {
        return new Destination(source.markPath(), true, "", Mode.REPLACE, false);
    }

    /**
     * Fails if the mark has changed since this run was planned, which happens if another run has published in the meantime. The caller must
     * hold the lease on the mark's file.
     */
    public void requireUnchanged(Configuration configuration) throws IOException {
        Path file = FileSystems.qualify(source.markPath(), configuration);
        if (!FileSystems.readStart(file, source.markBefore().getBytes(UTF_8).length + 1, configuration)
                .equals(source.markBefore())) {
            throw new UserException(
                    "Another run has just moved the mark in " + FileSystems.show(file) + ". Run again.");
        }
    }

    @Override
    public void writeEmpty(Path file, Configuration configuration) throws IOException {
        try (OutputStream out = FileSystems.of(file, configuration).create(file)) {
            out.write(source.markAfter().getBytes(UTF_8));
        }
    }

    @Override
    public EventWriter open(Parts parts, TaskContext task, Configuration configuration) {
        throw new UnsupportedOperationException("A mark takes no records");
    }

    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) {
        throw new UnsupportedOperationException("A mark has no parts");
    }
}
