package dev.weir.connectors.write;

import dev.weir.api.UserException;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.Selection;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.codec.ValueCodec;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes one file for each partition that a task meets, with only a few open at once. The records of the other partitions are spilled to
 * disk in hash buckets ("shares"), and each bucket is then written in the same way.
 */
public final class Partitioner<P> implements Closeable {
    private static final int MOST_OPEN = 32;
    private static final int SHARES = 32;
    private static final long MOST_MEMORY = 128 << 20;

    private final Schema schema;
    private final int storedFields;
    private final Destination<P> destination;
    private final TaskContext task;
    private final int mostOpen;
    private final RowCodec rows;
    private final ByteWriter buffer = new ByteWriter();
    private final Map<P, RecordFormat.Writer> open = new HashMap<>();
    private final Map<Integer, Share> shares = new HashMap<>();
    private final Deque<java.nio.file.Path> waiting = new ArrayDeque<>();

    private int round;

    private record Share(java.nio.file.Path file, DataOutputStream out) {}

    /**
     * Where the files go.
     *
     * @param <P> what identifies a partition. Equal ones share a file
     */
    public interface Destination<P> {
        /** @throws UserException if the row's values can name no partition */
        P partitionOf(Batch batch, int row);

        /** @param memory about how many bytes the writer may buffer */
        RecordFormat.Writer open(P partition, long memory) throws IOException;
    }

    /**
     * @param schema the fields that the files hold, and after them those that decide the partition
     * @param leastMemory what one open file takes
     */
    public Partitioner(
            Schema schema, int storedFields, long leastMemory, Destination<P> destination, TaskContext task) {
        this.schema = schema;
        this.storedFields = storedFields;
        this.destination = destination;
        this.task = task;
        this.mostOpen =
                storedFields == schema.size() ? 1 : (int) Math.max(1, Math.min(MOST_OPEN, memory() / leastMemory));
        this.rows = RowCodec.ofAll(schema, task.metadata());
    }

    private long memory() {
        return Math.min(MOST_MEMORY, task.memory());
    }

    public void write(Batch batch, Rejects rejects) throws IOException {
        if (batch.count() == 0) {
            return;
        } else if (storedFields == schema.size()) {
            write(destination.partitionOf(batch, batch.selection().rows()[0]), batch, rejects);
            return;
        }
        // Group the rows by the bytes of their partition values, so that each folder's name is formatted once for the
        // batch.
        Map<Text, IntStream.Builder> groups = new LinkedHashMap<>();
        for (int i = 0; i < batch.count(); i++) {
            int row = batch.selection().rows()[i];
            buffer.clear();
            for (int slot = storedFields; slot < schema.size(); slot++) {
                ValueCodec.write(batch.column(slot), row, buffer);
            }
            IntStream.Builder group = groups.get(new Text(buffer.array(), 0, buffer.size()));
            if (group == null) {
                group = IntStream.builder();
                groups.put(new Text(buffer.toByteArray(), 0, buffer.size()), group);
            }
            group.add(row);
        }
        // Values such as 1 and 1.0 have different bytes but the same folder, so merge their groups and keep the rows in
        // order.
        Map<P, int[]> partitions = new LinkedHashMap<>();
        for (IntStream.Builder group : groups.values()) {
            int[] members = group.build().toArray();
            try {
                partitions.merge(
                        destination.partitionOf(batch, members[0]),
                        members,
                        (some, more) -> IntStream.concat(IntStream.of(some), IntStream.of(more))
                                .sorted()
                                .toArray());
            } catch (UserException e) {
                rejects.fail(batch, members[0], e);
            }
        }
        for (Map.Entry<P, int[]> partition : partitions.entrySet()) {
            write(
                    partition.getKey(),
                    batch.select(new Selection(partition.getValue(), partition.getValue().length)),
                    rejects);
        }
    }

    private void write(P partition, Batch batch, Rejects rejects) throws IOException {
        RecordFormat.Writer writer = open.get(partition);
        if (writer == null && open.size() < mostOpen) {
            writer = destination.open(partition, memory() / mostOpen);
            open.put(partition, writer);
        }
        if (writer != null) {
            writer.write(batch, rejects);
            return;
        }
        int share = Math.floorMod(
                Long.hashCode(new SplittableRandom(31L * partition.hashCode() + round).nextLong()), SHARES);
        for (int i = 0; i < batch.count(); i++) {
            postpone(batch, batch.selection().rows()[i], share);
        }
    }

    private void postpone(Batch batch, int row, int number) throws IOException {
        Share share = shares.get(number);
        if (share == null) {
            java.nio.file.Path file = task.temporaryFile();
            share = new Share(
                    file, new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 32 << 10)));
            shares.put(number, share);
        }
        buffer.clear();
        rows.write(batch, row, buffer);
        share.out().writeInt(buffer.size());
        share.out().write(buffer.array(), 0, buffer.size());
    }

    public void finish() throws IOException {
        RowCodec.Decoder postponed = rows.decoder(schema.shape(), task.batchRows());
        for (endRound(); !waiting.isEmpty(); endRound()) {
            java.nio.file.Path file = waiting.pop();
            try (DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 32 << 10))) {
                for (int length = in.readInt(); length > 0; length = in.readInt()) {
                    byte[] row = new byte[length];
                    in.readFully(row);
                    if (postponed.add(ByteReader.of(row))) {
                        write(postponed.take(), Rejects.THROWN);
                    }
                    task.progress(length);
                }
                write(postponed.take(), Rejects.THROWN);
            }
            Files.delete(file);
        }
    }

    private void endRound() throws IOException {
        for (RecordFormat.Writer writer : open.values()) {
            writer.finish();
            task.progress(1 << 20);
        }
        for (Share share : shares.values()) {
            share.out().writeInt(0);
            share.out().close();
            waiting.push(share.file());
        }
        open.clear();
        shares.clear();
        round++;
    }

    @Override
    public void close() throws IOException {
        org.apache.commons.io.IOUtils.close(
                Stream.concat(open.values().stream(), shares.values().stream().map(Share::out))
                        .toArray(Closeable[]::new));
    }
}
