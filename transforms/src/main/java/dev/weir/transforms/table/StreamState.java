package dev.weir.transforms.table;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.TaskContext;
import dev.weir.values.codec.ValueCodec;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each key's partial results from one batch of a stream to the next. In the shuffle, the results are followed by four more folds: the
 * key, the time of its last record, whether the current batch has records for it, and whether it has stored state. A stored entry is the
 * key, that time and the partial results.
 *
 * @param expiry how long a key is kept after its last record, or zero to keep it for ever
 */
public record StreamState(List<Fold> folds, Duration expiry) implements Serializable {
    public static final String EXPIRE =
            "On a stream: forget a key that has had no record for this long. If left out, every key is kept for good.";

    /**
     * Takes each key's merged results, and returns the results to store. {@code isNew} says whether the current batch has records for the
     * key, and {@code isOld} whether it had stored state.
     */
    public interface Keys {
        @Nullable
        Object[] accept(@Nullable Object[] results, boolean isNew, boolean isOld) throws IOException;
    }

    public static StreamState of(List<Fold> folds, Optional<Duration> expiry, StageContext context) {
        if (expiry.filter(Duration::isZero).isPresent()) {
            context.error(
                    context.locate("expire"), "would forget each key at once. Leave `expire` out to keep them all.");
        }
        return new StreamState(folds, expiry.orElse(Duration.ZERO));
    }

    private static long now(TaskContext task) {
        return task.metadata().timeReceived().toEpochMilli();
    }

    private static void send(ByteWriter key, ByteWriter partial, long time, long isNew, long isOld, Shuffle shuffle)
            throws IOException {
        ValueCodec.write(key.toByteArray(), partial);
        ValueCodec.write(time, partial);
        ValueCodec.write(isNew, partial);
        ValueCodec.write(isOld, partial);
        shuffle.send(KeyTable.shuffleHash(key), key, partial);
    }

    /** Wraps the shuffle for a {@link Combiner} of the current batch. The wrapper adds the four extra folds to each partial result. */
    public Shuffle forBatch(TaskContext task, Shuffle shuffle) {
        return (hash, key, partial) -> send(key, partial, now(task), 1, 0, shuffle);
    }

    /** Sends empty results for the empty key, so that an aggregate with no keys has its one group even without records. */
    public void sendEmptyKey(Shuffle shuffle) throws IOException {
        ByteWriter partial = new ByteWriter();
        folds.forEach(fold -> ValueCodec.write(fold.resultOf(null), partial));
        send(new ByteWriter(), partial, 0, 0, 0, shuffle);
    }

    public void restore(byte[] entry, TaskContext task, Shuffle shuffle) throws IOException {
        ByteReader in = ByteReader.of(entry);
        byte[] bytes = in.readChunk();
        long time = in.readSigned();
        if (expiry.isZero() || now(task) - time <= expiry.toMillis()) {
            ByteWriter key = new ByteWriter();
            key.write(bytes, 0, bytes.length);
            ByteWriter partial = new ByteWriter();
            partial.write(entry, in.position(), in.remaining());
            send(key, partial, time, 0, 1, shuffle);
        }
    }

    public void receive(TaskContext task, Records records, Stateful.Keeper keeper, Keys keys) throws IOException {
        ByteWriter entry = new ByteWriter();
        List<Fold> all = Stream.concat(folds.stream(), Stream.of(Fold.ANY, Fold.MAX, Fold.COUNT, Fold.COUNT))
                .toList();
        new HashMerge(all, task, batch -> {
                    for (int row = 0; row < batch.size(); row++) {
                        writeEntry(GroupResults.ofRow(batch, row), keys, entry);
                        keeper.keep(entry.toByteArray());
                    }
                })
                .run(records);
    }

    private void writeEntry(@Nullable Object[] results, Keys keys, ByteWriter entry) throws IOException {
        int own = folds.size();
        byte[] key = (byte[]) requireNonNull(results[own]);
        entry.clear();
        entry.writeChunk(key, 0, key.length);
        entry.writeSigned((Long) requireNonNull(results[own + 1]));
        for (Object kept : keys.accept(
                Arrays.copyOf(results, own),
                !Objects.equals(results[own + 2], 0L),
                !Objects.equals(results[own + 3], 0L))) {
            ValueCodec.write(kept, entry);
        }
    }
}
