package dev.weir.lake.delta;

import dev.weir.api.io.FileSystems;
import dev.weir.lake.table.DeleteCache;
import dev.weir.lake.table.Deletes;
import dev.weir.lake.table.Failures;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A data file's deletion vector, by the fields of its entry in the log. */
record DeltaDeletes(
        String table,
        String storage,
        String pathOrBytes,
        @Nullable Integer offset,
        int bytes,
        long rows) implements Deletes {
    static DeltaDeletes of(String table, DeletionVectorDescriptor vector) {
        return new DeltaDeletes(
                table,
                vector.getStorageType(),
                vector.getPathOrInlineDv(),
                vector.getOffset().orElse(null),
                vector.getSizeInBytes(),
                vector.getCardinality());
    }

    private DeletionVectorDescriptor descriptor() {
        return new DeletionVectorDescriptor(storage, pathOrBytes, Optional.ofNullable(offset), bytes, rows);
    }

    @Override
    public List<Path> files() {
        return descriptor().isInline()
                ? List.of()
                : List.of(new Path(descriptor().getAbsolutePath(table)));
    }

    @Override
    public Filter load(DeleteCache cache, Configuration configuration) throws IOException {
        cache.requireRoom(rows * Long.BYTES);
        return Failures.during(
                "read the deletion vector "
                        + files().stream().map(FileSystems::show).findFirst().orElse("in the log of " + table),
                () -> {
                    long[] positions = DeletionVectorUtils.loadNewDvAndBitmap(
                                    DefaultEngine.create(configuration), table, descriptor())
                            ._2
                            .toArray();
                    if (positions.length != rows) {
                        throw new IOException("it has " + positions.length + " rows, and the log says " + rows);
                    }
                    Arrays.sort(positions);
                    return Deletes.atPositions(positions);
                });
    }
}
