package dev.weir.transforms.table;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.plugin.TaskContext;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Splits a bucket that is too large for memory into smaller ones on disk. Each keeps its records' order. */
public final class SpillPartitions implements Closeable {
    /** Past this many splits, what is left is a few hot keys, and splitting again would not help. */
    public static final int MAX_DEPTH = 4;

    private static final int FAN_OUT = 32;

    private final List<SpillFile> files = new ArrayList<>();
    private final int depth;

    /** @param depth how many times the records have been split before */
    public SpillPartitions(TaskContext task, int depth) throws IOException {
        this.depth = depth;
        for (int i = 0; i < FAN_OUT; i++) {
            files.add(new SpillFile(task));
        }
        task.metrics().count("spills", 1);
    }

    public void add(int input, ByteReader key, ByteReader value) throws IOException {
        int hash = KeyTable.hash(key.array(), key.position(), key.remaining(), depth + 1);
        files.get(Math.floorMod(hash, FAN_OUT)).add(input, key, value);
    }

    public List<SpillFile> files() {
        return files;
    }

    @Override
    public void close() throws IOException {
        for (SpillFile file : files) {
            file.close();
        }
    }
}
