package dev.weir.expressions.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Evaluator;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.ObjectVector;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VectorEvaluationTest {
    private static final Schema SCHEMA = RandomExpressions.SCHEMA;
    private static final EventMetadata METADATA = EventMetadata.at(Instant.EPOCH);
    private static final int ROWS = 100;

    private static Optional<Node> bind(String text) {
        ExpressionTest.FakeContext context = new ExpressionTest.FakeContext();
        Typed typed = new RecordScope(context, SCHEMA).bind(new Expression(text, new Location(0, "", 0)));
        return context.problems.isEmpty() ? Optional.of(typed.node()) : Optional.empty();
    }

    private static String describe(Object outcome) {
        return outcome instanceof RuntimeException error
                ? "error: " + error.getMessage()
                : outcome == null ? "null" : outcome.getClass().getSimpleName() + " " + outcome;
    }

    private static String alone(Node node, Batch batch, int row) {
        try {
            return describe(node.evaluate(batch.event(row)));
        } catch (BadRecordException | UserException e) {
            return describe(e);
        }
    }

    private static Vector anyVectorOf(Object[] contents, Random random) {
        VectorBuilder flat = new VectorBuilder(ROWS);
        IntStream.range(0, ROWS).forEach(row -> flat.set(row, contents[row]));
        int entries = random.nextBoolean() ? 5 : ROWS;
        return switch (random.nextInt(8)) {
            case 0 -> new ObjectVector(contents);
            case 1 -> new ConstantVector(contents[0]);
            case 2, 3 ->
                new DictionaryVector(
                        flat.build(), entries, random.ints(ROWS, 0, entries).toArray());
            default -> flat.build();
        };
    }

    private static Batch batch(RandomExpressions maker) {
        Vector[] columns = SCHEMA.names().stream()
                .map(name -> anyVectorOf(maker.column(name, ROWS), maker.random()))
                .toArray(Vector[]::new);
        return new Batch(SCHEMA.shape(), ROWS, columns, Origins.of(METADATA));
    }

    /** A batch of one has only constants, for which every node takes its scalar body. */
    @Test
    void aBatchOfAnyVectorsGivesWhatEachRowGivesAlone() {
        Random random = new Random(1);
        RandomExpressions maker = new RandomExpressions(random);
        List<Batch> batches = Stream.generate(() -> batch(maker)).limit(60).toList();
        int values = 0;
        int rejects = 0;
        for (int round = 0; round < Integer.getInteger("rounds", 2500); round++) {
            String text = maker.expression();
            Node node = bind(text).orElse(null);
            if (node == null) {
                continue;
            }
            Node reference = bind(text).orElseThrow();
            Evaluator evaluator = new Evaluator(List.of(node));
            Batch whole = batches.get(0);
            for (int turn = 0; turn < 3; turn++) {
                whole = turn == 1 ? whole : batches.get(random.nextInt(batches.size()));
                Batch batch = whole.select(whole.selection().filter(row -> random.nextInt(5) > 0));
                RowErrors errors = new RowErrors(batch);
                Vector results = evaluator.start(batch, errors).values(node);
                for (int row : Arrays.copyOf(batch.selection().rows(), batch.count())) {
                    String actual = describe(errors.has(row) ? errors.get(row) : results.content(row));
                    if (!actual.equals(alone(reference, batch, row))) {
                        assertThat(actual)
                                .as("%s for %s", text, describeRow(batch, row))
                                .isEqualTo(alone(reference, batch, row));
                    }
                    values += errors.has(row) || results.isNull(row) ? 0 : 1;
                    rejects += errors.has(row) ? 1 : 0;
                }
                assertThat(errors.isEmpty() || node.canFail())
                        .as("%s says that it can fail", text)
                        .isTrue();
            }
        }
        assertThat(values).isGreaterThan(200_000);
        assertThat(rejects).isGreaterThan(10_000);
    }

    private static List<String> describeRow(Batch batch, int row) {
        return IntStream.range(0, SCHEMA.size())
                .mapToObj(slot ->
                        SCHEMA.names().get(slot) + "=" + batch.column(slot).content(row))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            d <= date '1998-09-02' and p between 1 and 2 => false
            p * (1 - p) + n % 10                         => false
            lower(s) like '%a%' or s in ('a', 'b')       => false
            coalesce(try_cast(s as long), i)             => false
            n / i                                        => true
            q + 1                                        => true
            x * 2                                        => true
            cast(s as long)                              => true
            m is null                                    => true
            s < t                                        => true
            substr(s, 1, i)                              => true
            """)
    void anExpressionKnowsWhetherItCanFail(String text, boolean canFail) {
        assertThat(bind(text).orElseThrow().canFail()).isEqualTo(canFail);
    }

    @Test
    void aRepeatedSubexpressionIsComputedOnceUntilItsFieldIsSet() {
        Node first = bind("i * 2").orElseThrow();
        Node second = bind("i * 2").orElseThrow();
        Batch batch = batchOf("i", new LongVector(LongVector.Kind.NUMBER, new long[ROWS], null));
        Evaluation run = new Evaluator(List.of(first, second)).start(batch, new RowErrors(batch));
        assertThat(run.values(first)).isSameAs(run.values(second));
        run.assign(SCHEMA.shape(), SCHEMA.indexOf("i"), new ConstantVector(4L));
        assertThat(run.values(second).value(0)).isEqualTo(8L);
    }

    /** The values first repeat, then become too many to remember, and some of them fail. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            n => chr(n - 3) || 'x'
            n => to_char(to_timestamp(n * 86400), 'YYYY-MM')
            n => div(100000, n)
            s => lpad(s, 4, '0')
            s => cast(s as boolean)
            """)
    void rememberedResultsAreThoseOfEachRowAlone(String field, String text) {
        Node node = bind(text).orElseThrow();
        Node reference = bind(text).orElseThrow();
        Random random = new Random(1);
        for (int turn = 0; turn < 200; turn++) {
            VectorBuilder column = new VectorBuilder(ROWS);
            for (int row = 0; row < ROWS; row++) {
                long value = random.nextInt(turn < 60 ? 10 + turn : 50_000);
                column.set(row, value == 7 ? null : field.equals("n") ? (Object) value : Text.of(Long.toString(value)));
            }
            Batch batch = batchOf(field, column.build());
            RowErrors errors = new RowErrors(batch);
            Vector results = node.evaluate(batch, errors);
            assertThat(IntStream.range(0, ROWS)
                            .mapToObj(row -> describe(errors.has(row) ? errors.get(row) : results.content(row)))
                            .toList())
                    .isEqualTo(IntStream.range(0, ROWS)
                            .mapToObj(row -> alone(reference, batch, row))
                            .toList());
        }
    }

    @Test
    void aBatchIsSplitIfItsResultsWouldTakeTooMuchMemory() throws IOException {
        Node node = bind("repeat('x', 1000000 + i)").orElseThrow();
        long[] numbers = IntStream.range(0, ROWS).asLongStream().toArray();
        List<Integer> lengths = new ArrayList<>();
        new Evaluator(List.of(node))
                .run(batchOf("i", new LongVector(LongVector.Kind.NUMBER, numbers, null)), (part, run) -> {
                    Vector texts = run.values(node);
                    assertThat(part.count()).isLessThan(40);
                    for (int i = 0; i < part.count(); i++) {
                        lengths.add(((Text) texts.value(part.selection().rows()[i])).length() - 1_000_000);
                    }
                });
        assertThat(lengths).isEqualTo(IntStream.range(0, ROWS).boxed().toList());
    }

    private static Batch batchOf(String field, Vector column) {
        Vector[] columns = new Vector[SCHEMA.size()];
        columns[SCHEMA.indexOf(field)] = column;
        return new Batch(SCHEMA.shape(), ROWS, columns, Origins.of(METADATA));
    }
}
