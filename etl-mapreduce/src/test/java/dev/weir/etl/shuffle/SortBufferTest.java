package dev.weir.etl.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteReader;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortBufferTest {
    private static final byte[] BYTES = {0, 1, 127, -128, -1};

    @ParameterizedTest
    @CsvSource({"2, 0, 3", "40, 0, 12", "5000, 0, 12", "5000, 4, 3", "500, 300, 4"})
    void recordsAreInTheOrderOfTheirKeysAndThenOfTheTieBreaker(int count, int sharedBytes, int ownBytes) {
        Random random = new Random(count);
        SortBuffer buffer = new SortBuffer(ByteReader::compareRest, 1 << 20);
        RecordCursor record = new RecordCursor() {
            @Override
            public boolean next() {
                return false;
            }
        };
        List<String> added = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] key = new byte[sharedBytes + random.nextInt(ownBytes + 1)];
            for (int at = sharedBytes; at < key.length; at++) {
                key[at] = BYTES[random.nextInt(BYTES.length)];
            }
            record.key().reset(key, 0, key.length);
            record.value().reset(new byte[] {(byte) random.nextInt()}, 0, 1);
            buffer.records().add(record.key(), record.value());
            added.add(show(record));
        }
        buffer.sort();

        List<String> sorted = new ArrayList<>();
        for (int place = 0; place < count; place++) {
            buffer.read(place, record.key(), record.value());
            sorted.add(show(record));
        }
        assertThat(sorted).isEqualTo(added.stream().sorted().toList());
    }

    private static String show(RecordCursor record) {
        return Stream.of(record.key(), record.value())
                .map(bytes ->
                        HexFormat.of().formatHex(bytes.array(), bytes.position(), bytes.position() + bytes.remaining()))
                .collect(Collectors.joining(" "));
    }
}
