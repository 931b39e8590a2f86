package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DuckDB reads what Weir writes as Parquet. */
class ParquetWritingTest {
    /** Some dictionaries stay small, some fill up part of the way through, and some columns start with pages of nulls. */
    private static final String ROWS = """
            select n, (h %% 5)::int - 2 few, if(n < 25000, h %% 9, h * 1000003 - (1::bigint << 49)) growing, if(n > 30000, h %% 3, null) late,
              if(n < 100, 'early', null) early, if(h %% 7 > 0, h %% 2 = 0, null) flag, (h %% 1000 / 8)::float single, if(h %% 11 > 0, h / 3 - 9, null) wide,
              ((h %% 2000 - 1000) * 0.01)::decimal(6,2) small, ((h - 999999) * 0.001)::decimal(15,3) money,
              if(h %% 13 > 0, (h - 500000000)::decimal(38,4) * if(n %% 9000 = 1, 100000000000000000, 1), null) vast,
              date '1969-01-01' + (h %% 900)::int as day, make_timestamp(h * 1000003) moment, time '00:00' + to_microseconds(h) clock,
              ['', 'a', 'a' || chr(0), 'é', 'seven..', 'eight...', 'eight..!', null][h %% 8 + 1] word,
              'a long prefix ' || if(n < 25000, h %% 50, h) as name, md5(n::text) digest, (h %% 300)::text::blob raw,
              if(h %% 5 > 0, [if(x = 1, null, {a: x, b: range(h %% 3)}) for x in range(h %% 4)], null) items,
              if(h %% 3 = 0, map {'k': n, 'l': null}, if(h %% 3 = 1, map {}, null)) pairs
            from (select range n, (hash(range) %% 1000000000)::bigint h from range(%d))""";

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws Exception {
        workspace = Commands.workspace(folder);
    }

    private List<String> query(String sql) throws Exception {
        return Queries.run(Queries.DUCKDB, sql.replace("~", workspace.path("").toString()));
    }

    @ParameterizedTest
    @CsvSource({"70000, 2048, snappy", "25000, 7, zstd", "500, 1, gzip", "500, 2048, lz4", "500, 2048, none"})
    void valuesAndTheirBoundsAreKept(int rows, int batchRows, String compression) throws Exception {
        query("copy (" + ROWS.formatted(rows) + ") to '~/in.parquet' (row_group_size 30000)");
        workspace.run(
                "stages: [{type: read-file, path: ~/in.parquet}, {type: filter, where: n % 10 <> 3 or n > 40000},"
                        + " {type: write-file, path: ~/out.parquet, compression: " + compression + "}]",
                "-Dweir.batch.rows=" + batchRows,
                "-Dmapreduce.input.fileinputformat.split.maxsize=9000000");
        String expected = "(from '~/in.parquet' where n % 10 <> 3 or n > 40000)";
        assertThat(query("(from '~/out.parquet' except all " + expected + ") union all (" + expected
                        + " except all from '~/out.parquet') limit 3"))
                .isEmpty();
        String bounds = Stream.of(
                        "few", "growing", "late", "early", "flag", "single", "wide", "small", "money", "vast", "day",
                        "moment", "word", "name", "digest")
                .map("""
                        select '%1$s' from (select min(%1$s) least, max(%1$s) most, count(*) - count(%1$s) missing from '~/out.parquet'),
                          parquet_metadata('~/out.parquet') where path_in_schema = '%1$s' group by least, most, missing
                        having min(cast_to_type(stats_min_value, least)) is distinct from least
                          or max(cast_to_type(stats_max_value, most)) is distinct from most or sum(stats_null_count) <> missing"""::formatted)
                .collect(Collectors.joining(" union all "));
        assertThat(query(bounds)).isEmpty();
    }

    @Test
    void nestedJsonIsWrittenHoweverItIsSpelled() throws Exception {
        workspace.write("in.jsonl", """
                {"r": {"a": 1, "b": {"c": "x]"}, "l": [[1, 2], [], null, [null]]}, "t": [{"k": 1.5}, null, {}]}
                {"r": { "l" : [ [ 3 ] ] , "b" : null , "a" : -2 }, "t": [ ]}
                {"r": {"\\u0061": 3, "b": {"c": "\\"}\\n"}}, "t": null}
                {"r": {}}
                """);
        workspace.run("stages: [{type: read-file, path: ~/in.jsonl}, {type: write-file, path: ~/out.parquet}]");
        assertThat(query("select to_json(o)::text from '~/out.parquet' o"))
                .map(row -> row.replace('"', '\''))
                .containsExactly(
                        "{'r':{'a':1,'b':{'c':'x]'},'l':[[1,2],[],null,[null]]},'t':[{'k':1.5},null,{'k':null}]}",
                        "{'r':{'a':-2,'b':null,'l':[[3]]},'t':[]}",
                        "{'r':{'a':3,'b':{'c':'\\'}\\n'},'l':null},'t':null}",
                        "{'r':{'a':null,'b':null,'l':null},'t':null}");
    }

    @Test
    void aValueLargerThanAPageIsWrittenInEveryRowThatHasIt() throws Exception {
        query(
                "copy (select range n, (select string_agg(md5(range::text)) from range(10000)) big from range(150)) to '~/in.parquet'");
        workspace.run(
                "stages: [{type: read-file, path: ~/in.parquet}, {type: write-file, path: ~/out.parquet, compression: none}]");
        assertThat(query("select count(*), sum(n), count(distinct big), max(length(big)) from '~/out.parquet'"))
                .containsExactly("150|11175|1|329999");
    }
}
