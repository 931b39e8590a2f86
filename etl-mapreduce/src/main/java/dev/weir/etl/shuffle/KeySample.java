package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.keyed.Shuffle;
import dev.weir.values.codec.ChunkedShuffle;
import dev.weir.values.codec.RecordChunk;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * A random sample of one task's keys, from which the ranges of a total order's buckets are chosen. Sampling at regular intervals would pick
 * the same few keys in every task whose input is ordered alike, and would be biased on periodic input.
 */
public final class KeySample implements Serializable {
    private static final long serialVersionUID = 1;

    /** How many bytes of a key are kept. A prefix of a key works as well as the whole key for the bound of a range. */
    private static final int KEPT_BYTES = 512;

    private static final int KEYS_FOR_EACH_BUCKET = 64;

    /**
     * Limits the keys of all tasks together, since the driver sorts them while no task runs. Many small buckets need not be as even as a
     * few large ones.
     */
    private static final int MOST_KEYS = 1 << 14;

    private final int capacity;
    private final transient SplittableRandom random;
    private final List<byte[]> keys = new ArrayList<>();
    private long seen;

    /** The driver holds the samples of all a job's tasks, so the more tasks there are, the fewer keys each takes. */
    public KeySample(int buckets, int task, int tasks) {
        this.capacity = Math.max(8, Math.min(MOST_KEYS, KEYS_FOR_EACH_BUCKET * buckets) / Math.max(1, tasks));
        this.random = new SplittableRandom(task);
    }

    /** A shuffle that offers each key to this sample, and passes the record on. */
    public Shuffle sampling(Shuffle shuffle) {
        return new ChunkedShuffle() {
            @Override
            public void send(int hash, ByteWriter key, ByteWriter value) throws IOException {
                offer(ByteReader.of(key));
                shuffle.send(hash, key, value);
            }

            @Override
            public void send(int[] hashes, RecordChunk records) throws IOException {
                for (int i = 0; i < records.size(); i++) {
                    offer(records.key(i));
                }
                ChunkedShuffle.send(shuffle, hashes, records);
            }
        };
    }

    void offer(ByteReader key) {
        long place = ++seen <= capacity ? keys.size() : random.nextLong(seen);
        if (place < capacity) {
            byte[] start = Arrays.copyOfRange(
                    key.array(), key.position(), key.position() + Math.min(key.remaining(), KEPT_BYTES));
            if (place == keys.size()) {
                keys.add(start);
            } else {
                keys.set((int) place, start);
            }
        }
    }

    /** Returns at most {@code buckets} ranges, each of which gets about the same number of records. */
    public static Ranges ranges(List<KeySample> samples, int buckets) {
        TreeMap<byte[], Double> weights = new TreeMap<>(Arrays::compareUnsigned);
        samples.forEach(sample ->
                sample.keys.forEach(key -> weights.merge(key, (double) sample.seen / sample.keys.size(), Double::sum)));
        long total = samples.stream().mapToLong(sample -> sample.seen).sum();
        List<byte[]> bounds = new ArrayList<>();
        byte[] previous = {};
        double below = 0;
        for (Map.Entry<byte[], Double> weighted : weights.entrySet()) {
            byte[] key = weighted.getKey();
            if (bounds.size() + 1 < buckets && below >= (double) total * (bounds.size() + 1) / buckets) {
                // Every task gets the bounds, so each bound is cut to the shortest prefix that distinguishes it from
                // the previous key.
                bounds.add(Arrays.copyOf(key, Arrays.mismatch(previous, key) + 1));
            }
            below += weighted.getValue();
            previous = key;
        }
        return new Ranges(bounds.toArray(byte[][]::new));
    }
}
