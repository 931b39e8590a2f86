package dev.weir.transforms.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Collation;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.hints.RangeFilter.Verdict;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FilterBoundsTest {
    private static final Schema SCHEMA = Schema.of(new Field("n", Type.LONG), new Field("mixed", Type.ANY));
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");

    private final Random random = new Random(1);

    private Node constant() {
        return new Node.Constant(
                switch (random.nextInt(8)) {
                    case 0 -> null;
                    case 1 -> BigDecimal.valueOf(random.nextInt(60), 1);
                    default -> (long) random.nextInt(6);
                });
    }

    private Node condition(int depth) {
        Node field = new Node.Slot(0, Type.LONG);
        String operator = OPERATORS.get(random.nextInt(OPERATORS.size()));
        return switch (random.nextInt(depth == 0 ? 6 : 12)) {
            case 0 -> Comparison.of(operator, field, constant());
            case 1 -> Comparison.of(operator, constant(), field);
            case 2 -> new Comparison.Between(field, constant(), constant(), Collation.PLAIN);
            case 3 -> new Comparison.In(field, List.of(constant(), constant()), Collation.PLAIN);
            case 4 -> new Logic.IsNull(field);
            case 5 -> Comparison.of(operator, new Node.Slot(1, Type.ANY), new Node.Constant(1L));
            case 6, 7 -> new Logic.Not(condition(depth - 1));
            default -> new Logic.Junction(random.nextBoolean(), List.of(condition(depth - 1), condition(depth - 1)));
        };
    }

    @Test
    void noRecordWithinTheRangesContradictsTheVerdict() {
        Map<Verdict, Integer> seen = new EnumMap<>(Verdict.class);
        for (int round = 0; round < 3000; round++) {
            Node condition = condition(random.nextInt(4));
            long least = random.nextInt(6);
            long most = least + random.nextInt(3);
            FieldRange range = new FieldRange(least, most, random.nextBoolean(), random.nextInt(6) > 0);
            Verdict verdict = FilterBounds.judge(condition, slot -> slot == 0 ? range : FieldRange.UNKNOWN);
            seen.merge(verdict, 1, Integer::sum);
            List<Long> values = new ArrayList<>();
            for (long value = least; range.mayHaveValues() && value <= most; value++) {
                values.add(value);
            }
            if (range.mayHaveNulls()) {
                values.add(null);
            }
            for (Long value : values) {
                // Text cannot be compared with a number, so that record is rejected if the comparison is reached.
                for (Object mixed : new Object[] {null, 1L, Text.of("x")}) {
                    assertThat(verdictOn(condition, value, mixed))
                            .as("%s in %s for %s and %s", condition, range, value, mixed)
                            .isLessThanOrEqualTo(verdict);
                }
            }
        }
        assertThat(seen)
                .hasSize(3)
                .allSatisfy((verdict, count) -> assertThat(count).isGreaterThan(300));
    }

    private static Verdict verdictOn(Node condition, Object... values) {
        try {
            return condition.holds(new Event(SCHEMA.shape(), values, EventMetadata.at(Instant.EPOCH)))
                    ? Verdict.MAY_KEEP
                    : Verdict.DROPS_ALL;
        } catch (BadRecordException e) {
            return Verdict.MAY_REJECT;
        }
    }
}
