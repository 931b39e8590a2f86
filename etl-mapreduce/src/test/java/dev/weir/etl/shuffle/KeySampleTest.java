package dev.weir.etl.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeySampleTest {
    private static final int BUCKETS = 8;
    private static final int ROWS = 4096;

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 0", "2, 0", "37, 0", "64, 5", "100, 9"})
    void aKeysBucketIsTheNumberOfBoundsThatAreNotAfterIt(int count, int sharedBytes) {
        Random random = new Random(count);
        List<byte[]> keys = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            byte[] key = new byte[sharedBytes + random.nextInt(6)];
            for (int at = sharedBytes; at < key.length; at++) {
                key[at] = (byte) (random.nextInt(3) - 1);
            }
            keys.add(key);
        }
        byte[][] bounds =
                keys.stream().limit(count).sorted(Arrays::compareUnsigned).toArray(byte[][]::new);
        Ranges ranges = new Ranges(bounds);
        for (byte[] key : keys) {
            assertThat(ranges.bucketOf(ByteReader.of(key)))
                    .isEqualTo(Stream.of(bounds)
                            .filter(bound -> Arrays.compareUnsigned(bound, key) <= 0)
                            .count());
        }
    }

    @ParameterizedTest
    @CsvSource({"100, 4096, 0", "2, 16, 0", "3, 4096, 300"})
    void rangesAreEvenForInputsThatAreOrderedAlikeOrRepeatOrShareAStart(int tasks, int period, int sharedBytes) {
        List<ByteWriter> keys = new ArrayList<>();
        List<KeySample> samples = new ArrayList<>();
        for (int task = 0; task < tasks; task++) {
            samples.add(new KeySample(BUCKETS, task, tasks));
            for (int row = 0; row < ROWS; row++) {
                ByteWriter key = new ByteWriter();
                key.writeAscii("x".repeat(sharedBytes));
                key.writeFixed(row % period, 4);
                key.writeFixed(row, 4);
                keys.add(key);
                samples.get(task).offer(ByteReader.of(key));
            }
        }
        Ranges ranges = KeySample.ranges(samples, BUCKETS);
        assertThat(keys.stream()
                        .collect(Collectors.groupingBy(
                                key -> ranges.bucketOf(ByteReader.of(key)), Collectors.counting()))
                        .values())
                .hasSize(BUCKETS)
                .allSatisfy(size -> assertThat(size).isLessThan(keys.size() * 3L / 2 / BUCKETS));
    }
}
