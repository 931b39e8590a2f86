package dev.weir.values.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NumbersTest {
    @Test
    void aDoubleStandsForTheDigitsThatItIsWrittenWith() {
        Random random = new Random(1);
        for (int i = 0; i < 100_000; i++) {
            double value = (double) (random.nextLong() >> random.nextInt(10, 64)) / Math.pow(10, random.nextInt(9));
            BigDecimal written = new BigDecimal(Numbers.shortest(value));
            assertThat(Numbers.toDecimal(value)).isEqualTo(written.setScale(Math.max(0, written.scale())));
        }
    }

    @Test
    void aFloatStandsForTheDigitsThatItIsWrittenWith() {
        Random random = new Random(1);
        for (int i = 0; i < 100_000; i++) {
            float value = i % 2 == 0
                    ? Math.scalb(random.nextFloat() - 0.5f, random.nextInt(-12, 28))
                    : (float) (random.nextInt(100_000) / Math.pow(10, random.nextInt(9)));
            BigDecimal written = new BigDecimal(Numbers.shortest(value));
            assertThat(Numbers.toDecimal(value)).isEqualTo(written.setScale(Math.max(0, written.scale())));
            assertThat(Numbers.toDouble(value)).isEqualTo(written.doubleValue());
            assertThat(Numbers.compare(value, (long) value))
                    .isEqualTo(written.compareTo(BigDecimal.valueOf((long) value)));
        }
    }
}
