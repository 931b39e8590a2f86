package dev.weir.etl.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.ValueCodec;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.JsonValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.io.BytesWritable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The values of any JSON array come out of the shuffle as they went in, under keys that compare as they do. */
public class ShuffleFuzzTest {
    private record Frame(BytesWritable key, BytesWritable value) {}

    private static final class Sorted implements Frames.Cursor {
        private final Iterator<Frame> frames;
        private Frame frame;

        Sorted(List<Frame> unsorted) {
            frames = unsorted.stream().sorted(Comparator.comparing(Frame::key)).iterator();
        }

        @Override
        public boolean next() {
            frame = frames.hasNext() ? frames.next() : null;
            return frame != null;
        }

        @Override
        public BytesWritable key() {
            return frame.key();
        }

        @Override
        public BytesWritable value() {
            return frame.value();
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Object parsed;
        try {
            parsed = JsonValues.parse(Text.of("[" + new String(input, UTF_8) + "]"));
        } catch (BadRecordException notJson) {
            return;
        }
        List<?> values = (List<?>) parsed;
        List<Frame> frames = new ArrayList<>();
        FramedShuffle shuffle = new FramedShuffle(
                1024,
                0,
                (key, value) -> frames.add(
                        new Frame(new BytesWritable(key.copyBytes()), new BytesWritable(value.copyBytes()))));
        for (int index = 0; index < values.size(); index++) {
            ByteWriter row = new ByteWriter();
            row.writeCount(index);
            ValueCodec.write(values.get(index), row);
            ByteWriter key = key(values.get(index));
            shuffle.send(Arrays.hashCode(key.toByteArray()) * 0x9E3779B9, key, row);
            checkOrder(values.get(index), values.get(Math.max(0, index - 1)));
        }
        shuffle.flush();
        Map<Long, Object> received = new TreeMap<>();
        for (FramedRecords records = new FramedRecords(new Sorted(frames)); records.nextBucket(); ) {
            while (records.next()) {
                long index = records.value().readCount();
                assertThat(received).doesNotContainKey(index);
                received.put(index, ValueCodec.read(records.value()));
                assertThat(records.key().compareRest(ByteReader.of(key(received.get(index)))))
                        .isZero();
            }
        }
        assertThat(new ArrayList<>(received.values())).isEqualTo(values);
    }

    private static ByteWriter key(Object value) {
        ByteWriter key = new ByteWriter();
        KeyCodec.write(value, false, key);
        return key;
    }

    private static void checkOrder(Object a, Object b) {
        if ((a instanceof Number && b instanceof Number) || (a instanceof Text && b instanceof Text)) {
            assertThat(Integer.signum(key(a).compareTo(key(b))))
                    .as("%s against %s", a, b)
                    .isEqualTo(Integer.signum(ValueOrder.compare(a, b)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "1,1.0,1e0,-0.0,0",
                "1e400,1e-400,9223372036854775808",
                "\"\",\"\\u0000\",\"\\u0001\",null",
                "{\"a\":[{}],\"\":null},[[]]"
            })
    void oddValuesHoldToo(String text) throws IOException {
        fuzzerTestOneInput(text.getBytes(UTF_8));
    }
}
