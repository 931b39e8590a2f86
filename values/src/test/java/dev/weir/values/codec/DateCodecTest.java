package dev.weir.values.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.VectorBuilder;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class DateCodecTest {
    @Test
    void aDateHasTheSameBytesFromAVectorAndComesBackTheSame() {
        for (long day = -800_000; day < 3_000_000; day += 97) {
            ByteWriter boxed = new ByteWriter();
            ValueCodec.write(LocalDate.ofEpochDay(day), boxed);
            ByteWriter unboxed = new ByteWriter();
            ValueCodec.write(new LongVector(LongVector.Kind.DATE, new long[] {day}, null), 0, unboxed);
            assertThat(unboxed).isEqualByComparingTo(boxed);

            VectorBuilder read = new VectorBuilder(1);
            ValueCodec.read(ByteReader.of(boxed), read, 0);
            assertThat(read.build().value(0)).isEqualTo(LocalDate.ofEpochDay(day));
        }
    }
}
