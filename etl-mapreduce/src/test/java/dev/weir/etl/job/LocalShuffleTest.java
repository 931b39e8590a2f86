package dev.weir.etl.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalShuffleTest {
    private static final int BUCKETS = 12;

    @TempDir
    Path folder;

    private final List<Path> files = new ArrayList<>();
    private final List<Frame> sent = new ArrayList<>();

    private record Frame(BytesWritable key, BytesWritable value) {}

    private void map(int frames, int reducers, int sectionBytes) throws IOException {
        Random random = new Random(files.size());
        files.add(folder.resolve("map " + files.size()));
        LocalMapOutput output = new LocalMapOutput(
                files.get(files.size() - 1), key -> key.getBytes()[1] * reducers / BUCKETS, reducers, sectionBytes);
        for (int i = 0; i < frames; i++) {
            byte[] key = {0, (byte) random.nextInt(BUCKETS), (byte) ~random.nextInt(2)};
            byte[] value = new byte[1 + random.nextInt(300)];
            random.nextBytes(value);
            sent.add(new Frame(new BytesWritable(key), new BytesWritable(value)));
            output.write(new BytesWritable(key), new BytesWritable(value));
        }
        output.close(null);
    }

    private List<Frame> reduce(int reducers) throws IOException {
        List<Frame> received = new ArrayList<>();
        for (int reducer = 0; reducer < reducers; reducer++) {
            RawKeyValueIterator frames = new MergedSections().start(files, reducer, reducers);
            while (frames.next()) {
                Frame frame = new Frame(new BytesWritable(), new BytesWritable());
                frame.key().readFields(frames.getKey());
                frame.value().readFields(frames.getValue());
                received.add(frame);
            }
            frames.close();
        }
        return received;
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 2, 1000", "1, 200, 1, 1000000", "3, 200, 4, 2000", "2, 50, 20, 100", "130, 5, 2, 500"})
    void framesArriveInTheOrderOfTheirKeysAndThenAsTheyWereSent(int mappers, int frames, int reducers, int sectionBytes)
            throws IOException {
        for (int mapper = 0; mapper < mappers; mapper++) {
            map(frames, reducers, sectionBytes);
        }
        sent.sort(Comparator.comparing(Frame::key));
        assertThat(reduce(reducers)).isEqualTo(sent);
    }

    @Test
    void aChangedByteFailsTheReducer() throws IOException {
        map(3, 1, 1000);
        byte[] whole = Files.readAllBytes(files.get(0));
        for (int position = 0; position < whole.length; position++) {
            byte[] changed = whole.clone();
            changed[position] ^= 1;
            Files.write(files.get(0), changed);
            assertThatThrownBy(() -> reduce(1), "byte %d", position).isInstanceOf(IOException.class);
        }
    }
}
