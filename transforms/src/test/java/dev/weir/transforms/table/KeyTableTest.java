package dev.weir.transforms.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.values.codec.RecordChunk;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeyTableTest {
    @Test
    void itNumbersKeysAsAMapWould() {
        Random random = new Random(2);
        KeyTable table = new KeyTable();
        Map<ByteBuffer, Integer> expected = new HashMap<>();
        ByteWriter copy = new ByteWriter();
        for (int i = 0; i < 100_000; i++) {
            byte[] buffer = new byte[random.nextInt(1, 20)];
            for (int at = 0; at < buffer.length; at++) {
                buffer[at] = (byte) (random.nextInt(4) - 1);
            }
            int length = random.nextInt(buffer.length);
            ByteBuffer key = ByteBuffer.wrap(buffer, 1, length);

            int[] found = new int[1];
            RecordChunk chunk = new RecordChunk(1, 1);
            chunk.add(new ByteReader().reset(buffer, 1, 1 + length), new ByteReader());
            table.lookUpAll(chunk, false, found, 0);
            assertThat(found[0]).isEqualTo(expected.getOrDefault(key, -1));
            expected.putIfAbsent(key, expected.size());
            assertThat(table.add(buffer, 1, length)).isEqualTo(expected.get(key));
            copy.clear();
            table.copyKey(expected.get(key), copy);
            assertThat(ByteBuffer.wrap(copy.toByteArray())).isEqualTo(key);
        }
    }
}
