package dev.weir.transforms.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.weir.api.UserException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Any text gives a problem inside it, a refusal, or steps that each read earlier ones. */
public class QueryFuzzTest {

    private static final Schema TABLE = Type.parse(
                    "record<id: long, a: long, s: string, d: date, t: array<long>, m: map<string>>")
            .members();

    private static final List<String> SEEDS = List.of(
            "with w ( k , n ) as ( select a , count ( * ) from l group by rollup ( a ) ) select * from w x full join w y using ( k ) order by 1 desc nulls first limit 3 offset 1",
            "select id , ( select max ( r . a ) + l . a from r where r . s = l . s having count ( * ) > 1 ) as m from l where a not in ( select a from r where r . id < l . id ) and exists ( select 1 from r )",
            "select s , sum ( sum ( a ) ) over ( partition by s order by d range between interval '1' day preceding and current row ) from l group by s , d qualify rank ( ) over ( order by s ) = 1",
            "select distinct l . id , x from l asof left join r on l . a = r . a and l . d >= r . d , unnest ( l . t ) u ( x ) union all select 1 , 2 except select * from ( values ( 1 , 2 ) )",
            "select string_agg ( distinct s , ',' order by s ) filter ( where a > all ( select a from r ) ) , percentile_cont ( 0.5 ) within group ( order by a ) from l , lateral ( select l . a as b limit 1 ) group by all");

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        String sql = new String(input, UTF_8);
        QueryStage.Config config = new QueryStage.Config(
                Optional.of(new Expression(sql, new Location(0, "", sql.length()))),
                Optional.empty(),
                Map.of(),
                Optional.empty(),
                Optional.empty());
        try {
            List<Steps.Part> parts =
                    ((Steps) new QueryStage().plan(config, new Context(sql)).operator()).parts();
            for (int i = 0; i < parts.size(); i++) {
                for (Steps.Feed feed : parts.get(i).inputs()) {
                    assertThat(feed instanceof Steps.EarlierStep earlier ? earlier.step() : -1)
                            .isLessThan(i);
                }
            }
        } catch (UserException e) {
            assertThat(e.reason()).contains("limit");
        }
    }

    @Test
    void queriesWithAFewWordsChangedHoldToo() {
        Random random = new Random(1);
        List<String> all =
                SEEDS.stream().flatMap(seed -> Stream.of(seed.split(" ", -1))).toList();
        for (int i = 0; i < Integer.getInteger("weir.test.mutations", 3000); i++) {
            List<String> words =
                    new ArrayList<>(List.of(SEEDS.get(i % SEEDS.size()).split(" ", -1)));
            for (int changes = random.nextInt(3); changes >= 0; changes--) {
                int from = random.nextInt(all.size() - 8);
                int at = random.nextInt(words.size());
                words.subList(at, Math.min(words.size(), at + random.nextInt(3)))
                        .clear();
                words.addAll(at, all.subList(from, from + random.nextInt(random.nextBoolean() ? 2 : 8)));
            }
            String sql = String.join(" ", words);
            assertThatCode(() -> fuzzerTestOneInput(sql.getBytes(UTF_8)))
                    .as(sql)
                    .doesNotThrowAnyException();
        }
    }

    private record Context(String sql) implements StageContext {

        @Override
        public List<Schema> inputs() {
            return List.of(TABLE, TABLE);
        }

        @Override
        public List<String> inputNames() {
            return List.of("l", "r");
        }

        @Override
        public OptionalLong inputRecords(int input) {
            return OptionalLong.of(input == 0 ? 1000 : 10_000_000);
        }

        @Override
        public Schema addInput(Name dataset) {
            throw new AssertionError("A query adds no input");
        }

        @Override
        public Optional<Serializable> learned() {
            return Optional.empty();
        }

        @Override
        public List<Object> sample(FieldRef field) {
            return List.of();
        }

        @Override
        public Optional<Object> parameter(String name, Location location) {
            return Optional.of(1L);
        }

        @Override
        public ZoneId zone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Location locate(String property) {
            return new Location(0, "", 0);
        }

        @Override
        public void error(Location location, String message) {
            assertThat(location.length()).as(message).isBetween(0, sql.length() + 1);
        }

        @Override
        public void typeError(Location location, String message) {
            error(location, message);
        }

        @Override
        public void warning(Location location, String message) {
            error(location, message);
        }

        @Override
        public FieldRef field(Schema schema, FieldPath path, Location location) {
            int slot = schema.find(path.root());
            return new FieldRef(
                    slot,
                    path,
                    slot < 0 || !path.isTopLevel()
                            ? new Field(path.leaf(), slot < 0 ? Type.NULL : Type.ANY)
                            : schema.field(slot));
        }
    }
}
