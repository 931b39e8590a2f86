package dev.weir.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.it.SparkSql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** Times tables beside the same Parquet files, and a merge beside Spark's. */
final class TableBenchmark {
    private static final Path FOLDER = Benchmark.FOLDER.resolve("tables");
    private static final String SUM =
            "{type: group-by, keys: l_returnflag, aggregates: {total: sum(l_extendedprice)}}, {type: write-file, path: ~/sum.csv, mode: replace}";
    private static final String CHECK = "select count(*) as n, sum(l_quantity) as quantity from lake.db.";

    private TableBenchmark() {}

    private static double weir(String stages) throws Exception {
        Path file = Files.writeString(
                FOLDER.resolve("pipeline.yaml"), "stages: [" + stages.replace("~/", FOLDER + "/") + "]");
        return Measured.of(List.of(Measured.WEIR, "run", file.toString()), Map.of())
                .seconds();
    }

    private static double median(List<Double> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
    }

    private static void compare(String work, int rounds, String files, String table) throws Exception {
        List<Double> ofFiles = new ArrayList<>();
        List<Double> ofTable = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            ofFiles.add(weir(files));
            ofTable.add(weir(table));
        }
        Measured.row(
                "%s | %.2f | %.2f | %.2f", work, median(ofFiles), median(ofTable), median(ofTable) - median(ofFiles));
    }

    static void run(int rounds, boolean withSpark) throws Exception {
        FileUtils.deleteQuietly(FOLDER.toFile());
        Files.createDirectories(FOLDER);
        Path lineitem = BenchmarkData.get(Benchmark.FOLDER.resolve("large"), "lineitem.parquet");
        String all = "{type: read-file, path: " + lineitem + "}, ";
        weir(all + "{type: limit, rows: 1000}, {type: write-file, path: ~/small.parquet}");
        Measured.header("work", "Parquet files", "Iceberg table", "difference");
        for (Map.Entry<String, String> size :
                List.of(Map.entry("small", "{type: read-file, path: ~/small.parquet}, "), Map.entry("large", all))) {
            String files = "path: ~/" + size.getKey();
            String table = "path: ~/db/" + size.getKey();
            compare(
                    "append, " + size.getKey(),
                    rounds,
                    size.getValue() + "{type: write-file, format: parquet, mode: append, " + files + "}",
                    size.getValue() + "{type: write-table, mode: append, " + table + "}");
            weir(size.getValue() + "{type: write-file, format: parquet, mode: replace, " + files
                    + "}, {type: write-table, from: stage1, mode: replace, " + table + "}");
            compare(
                    "read, " + size.getKey(),
                    rounds,
                    "{type: read-file, " + files + "}, " + SUM,
                    "{type: read-table, " + table + "}, " + SUM);
        }
        weir(all
                + "{type: limit, rows: 500000}, {name: parted, type: derive, fields: {p: l_partkey % 5000}}, {type: write-table, path: ~/db/parted, partition-by: p},"
                + " {type: write-file, from: parted, path: ~/parted, format: parquet, partition-by: p}");
        String one = ", {type: filter, where: p = 77}, " + SUM;
        compare(
                "read one of 5,000 partitions",
                rounds,
                "{type: read-file, path: ~/parted}" + one,
                "{type: read-table, path: ~/db/parted}" + one);
        merge(lineitem, rounds, withSpark);
    }

    /** The changes are spread over the whole table. Of every ten, one deletes its row and the others update it. */
    private static void merge(Path lineitem, int rounds, boolean withSpark) throws Exception {
        String copies = "{name: l, type: read-file, path: " + lineitem
                + "}, {type: derive, fields: {copy: 'array(0, 1, 2, 3, 4)'}}, {type: explode, field: copy},"
                + " {type: derive, fields: {id: (copy * 10000000 + l_orderkey) * 8 + l_linenumber}}, ";
        weir(copies + "{type: write-table, path: ~/db/big}");
        weir(
                copies
                        + "{type: filter, where: (l_orderkey + l_partkey + copy) % 100 = 0}, {type: derive, fields: {l_quantity: l_quantity + 1}}, {type: write-file, path: ~/changes.parquet}");
        String first = new ObjectMapper()
                .readTree(new ProcessBuilder(Measured.WEIR, "table", "show", FOLDER + "/db/big", "--json")
                        .start()
                        .getInputStream())
                .get("snapshot")
                .asText();
        List<String> rollBack = List.of(Measured.WEIR, "table", "rollback", FOLDER + "/db/big", "--to", first);
        List<Double> times = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            Measured.of(rollBack, Map.of());
            times.add(
                    weir(
                            "{type: read-file, path: ~/changes.parquet}, {type: write-table, path: ~/db/big, mode: merge, keys: id, delete-where: l_suppkey % 10 = 0}"));
        }
        Measured.header("a merge of 1% into 30 million rows", "seconds");
        Measured.row("Weir | %.2f", median(times));
        if (!withSpark) {
            return;
        }
        List<JsonNode> expected;
        try (SparkSql spark = new SparkSql(FOLDER)) {
            expected = spark.run(CHECK + "big");
        }
        for (String mode : List.of("merge-on-read", "copy-on-write")) {
            Measured.of(rollBack, Map.of());
            long start = System.nanoTime();
            try (SparkSql spark = new SparkSql(FOLDER)) {
                spark.run(
                        "alter table lake.db.big set tblproperties ('write.merge.mode' = '" + mode + "')",
                        "merge into lake.db.big t using parquet.`" + FOLDER
                                + "/changes.parquet` c on t.id = c.id when matched and c.l_suppkey % 10 = 0 then delete"
                                + " when matched then update set * when not matched and c.l_suppkey % 10 <> 0 then insert *");
                Measured.row("Spark, %s | %.2f", mode, (System.nanoTime() - start) / 1e9);
                if (!spark.run(CHECK + "big").equals(expected)) {
                    throw new IllegalStateException("Weir's merge and Spark's give different rows");
                }
            }
        }
    }
}
