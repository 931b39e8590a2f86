package dev.weir.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;

/** Times the formats that partners send beside the same rows in CSV, in a heap of 256 MB, and a landing folder of very many files. */
final class PartnerFilesBenchmark {
    private static final Path FOLDER = Benchmark.FOLDER.resolve("partners");
    private static final String TOTALS =
            ", {type: group-by, keys: flag, aggregates: {total: sum(price), last: max(day), longest: max(length(note))}}, {type: write-file, path: ~/totals.csv, mode: replace}";
    private static final int LANDED_FILES = 1_000_000;

    private PartnerFilesBenchmark() {}

    private static double weir(int rounds, String stages, Map<String, String> environment) throws Exception {
        Path file = Files.writeString(
                FOLDER.resolve("pipeline.yaml"), "stages: [" + stages.replace("~/", FOLDER + "/") + "]");
        List<Measured> runs = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            runs.add(Measured.of(List.of(Measured.WEIR, "run", file.toString()), environment));
        }
        return Measured.median(runs).seconds();
    }

    static void run(int rounds) throws Exception {
        Map<String, List<Double>> times = new LinkedHashMap<>();
        for (int rows : new int[] {1000, 1_000_000}) {
            FileUtils.deleteQuietly(FOLDER.toFile());
            Files.createDirectories(FOLDER);
            makeFiles(rows);
            Map<String, String> small = Map.of("WEIR_OPTS", "-Xmx256m");
            times.computeIfAbsent("write `.xlsx`", first -> new ArrayList<>())
                    .add(weir(
                            rounds,
                            "{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/in.xlsx, mode: replace}",
                            small));
            List<String> expected = null;
            for (String source : List.of(
                    "in.csv",
                    "in.zip",
                    "in.txt, format: fixed, widths: {id: 8, flag: 1, price: 10, day: 10, note: 44}",
                    "in.json, records: data.items",
                    "in.xlsx")) {
                times.computeIfAbsent("read `" + source.replaceAll("^in|,.*", "") + "`", first -> new ArrayList<>())
                        .add(weir(rounds, "{type: read-file, path: ~/" + source + "}" + TOTALS, small));
                List<String> totals = Files.readAllLines(FOLDER.resolve("totals.csv")).stream()
                        .sorted()
                        .toList();
                expected = expected == null ? totals : expected;
                if (!totals.equals(expected)) {
                    throw new IllegalStateException(source + " gives other totals than the CSV");
                }
            }
        }
        Measured.header("work", "1,000 rows", "1,000,000 rows");
        times.forEach((work, seconds) -> Measured.row("%s | %.2f | %.2f", work, seconds.get(0), seconds.get(1)));
        landing();
    }

    private static void makeFiles(int rows) throws Exception {
        weir(
                1,
                "{type: read-file, path: " + BenchmarkData.get(Benchmark.FOLDER.resolve("large"), "lineitem.parquet")
                        + "}, {type: limit, rows: " + rows + "},"
                        + " {name: rows, type: query, sql: 'select l_orderkey as id, l_returnflag as flag, l_extendedprice as price, l_shipdate as day, trim(l_comment) as note from stage2'},"
                        + " {type: write-file, path: ~/in.csv}, {type: write-file, from: rows, path: ~/array.json},"
                        + " {type: query, from: rows, sql: 'select concat(lpad(cast(id as string), 8), flag, lpad(cast(price as string), 10), day, rpad(note, 44)) as line from rows'}, {type: write-file, path: ~/in.txt}",
                Map.of());
        Files.writeString(
                FOLDER.resolve("in.json"),
                "{\"data\":{\"items\":" + Files.readString(FOLDER.resolve("array.json")) + "}}");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(FOLDER.resolve("in.zip")))) {
            zip.putNextEntry(new ZipEntry("in.csv"));
            Files.copy(FOLDER.resolve("in.csv"), zip);
        }
    }

    /** The first run loads empty files, which fills the mark without much reading. */
    private static void landing() throws Exception {
        for (int file = 0; file < LANDED_FILES; file++) {
            Files.createFile(Files.createDirectories(FOLDER.resolve("landing/" + file / 1000))
                    .resolve(file + ".csv"));
        }
        String load =
                "{type: read-file, path: ~/landing, mark: ~/mark, schema: {n: long}}, {type: write-file, path: ~/loaded, format: csv, mode: append}";
        double first = weir(1, load, Map.of());
        Files.writeString(FOLDER.resolve("landing/0/late.csv"), "n\n1\n");
        double second = weir(1, load, Map.of());
        Measured.header("a landing folder of a million files", "first run", "one new file", "mark in MB");
        Measured.row("seconds | %.1f | %.1f | %.1f", first, second, Files.size(FOLDER.resolve("mark")) / 1e6);
        FileUtils.deleteQuietly(FOLDER.toFile());
    }
}
