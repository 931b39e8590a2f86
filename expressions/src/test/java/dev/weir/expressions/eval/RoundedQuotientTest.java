package dev.weir.expressions.eval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RoundedQuotientTest {
    private static Number number(Random random) {
        return Numbers.bounded(BigDecimal.valueOf(
                (random.nextLong() >> random.nextInt(4, 64)) | (random.nextInt(4) == 0 ? 8 : 1), random.nextInt(5)));
    }

    @Test
    void aQuotientWithFewerDigitsRoundsAsTheWholeOneDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            Number dividend = number(random);
            Number divisor = number(random);
            int places = random.nextInt(8);
            VectorBuilder left = new VectorBuilder(2);
            left.set(0, dividend);
            Vector quotient = ArithmeticLoops.apply(
                    '/', left.build(), new ConstantVector(divisor), places, Selection.first(1), 2);

            BigDecimal quick = Numbers.toDecimal((Number) quotient.value(0));
            BigDecimal whole = Numbers.toDecimal(Arithmetic.apply('/', dividend, divisor));
            for (RoundingMode mode :
                    List.of(RoundingMode.HALF_UP, RoundingMode.DOWN, RoundingMode.FLOOR, RoundingMode.CEILING)) {
                assertThat(quick.setScale(Math.min(places, quick.scale()), mode))
                        .as("%s / %s", dividend, divisor)
                        .isEqualTo(whole.setScale(Math.min(places, whole.scale()), mode));
            }
        }
    }
}
