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

/** A stage's mark as one more output, which no task writes. */
public record MarkFile(Marked source) implements FileSink {
    @Override
    public Destination destination() {
        return new Destination(source.markPath(), true, "", Mode.REPLACE, false);
    }

    /** Called under the file's lease. Another run may have published between this one's planning and now. */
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
