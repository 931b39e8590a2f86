package dev.weir.expressions.eval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.function.FunctionCall;
import dev.weir.expressions.function.TimeFunction;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalMicrosTest {
    private static final int ROWS = 300;

    private static LongVector moments(LongVector.Kind kind) {
        Random random = new Random(1);
        byte[] nulls = new byte[ROWS];
        nulls[7] = FlatVector.NULL;
        return new LongVector(
                kind,
                LongStream.generate(() -> random.nextLong() >> random.nextInt(3, 30))
                        .limit(ROWS)
                        .toArray(),
                nulls);
    }

    private static void assertLoopAgrees(Operation operation, Vector... arguments) {
        Vector results = Objects.requireNonNull(operation.applyToAll(arguments, Selection.first(ROWS), ROWS));
        for (int row = 0; row < ROWS; row++) {
            @Nullable Object[] values = new Object[arguments.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = arguments[i].value(row);
            }
            assertThat(results.value(row)).as("%s", Arrays.asList(values)).isEqualTo(operation.apply(values));
        }
    }

    @ParameterizedTest
    @CsvSource({"TIMESTAMP, Europe/Paris", "TIMESTAMPTZ, UTC", "TIMESTAMPTZ, +05:45", "TIMESTAMPTZ, -09:30"})
    void loopsGiveWhatEachValueGivesAlone(LongVector.Kind kind, ZoneId zone) {
        LongVector moments = moments(kind);
        for (String unit : "year quarter month week day hour minute second".split(" ", -1)) {
            assertLoopAgrees(
                    new FunctionCall(TimeFunction.DATE_TRUNC, Type.ANY, zone),
                    new ConstantVector(Text.of(unit)),
                    moments);
        }
        for (String part : "year isoyear quarter month week day dow isodow doy hour minute".split(" ", -1)) {
            assertLoopAgrees(
                    new FunctionCall(TimeFunction.DATE_PART, Type.INT, zone),
                    new ConstantVector(Text.of(part)),
                    moments);
        }
        assertLoopAgrees(new Cast(Type.DATE, false, "", zone), moments);
        for (int sign : new int[] {1, -1}) {
            assertLoopAgrees(
                    Shift.of(Type.TIMESTAMP, "3 days 5 hours 7 microseconds", sign, zone)
                            .orElseThrow(),
                    moments);
        }
    }

    @Test
    void instantsInAZoneWithSummerTimeHaveNoLoop() {
        assertThat(LocalMicros.of(
                        moments(LongVector.Kind.TIMESTAMPTZ), ZoneId.of("Europe/Paris"), Selection.first(ROWS), ROWS))
                .isNull();
    }
}
