package dev.weir.benchmark;

import dev.weir.it.Jars;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the benchmarks that the command line names, or the main comparison, and prints their tables. */
public final class Benchmark {
    static final Path FOLDER = Jars.ROOT.resolve("target/benchmark");

    private Benchmark() {}

    public static void main(String[] arguments) throws Exception {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 3;
        List<String> names = new ArrayList<>(Stream.of(arguments).skip(1).toList());
        boolean spark = !names.remove("--no-spark");
        boolean brief = names.remove("--brief");
        boolean small = names.remove("--small");
        boolean asQuery = names.remove("--query");
        List<Workload> compared = Workload.all().stream()
                .map(workload -> small ? workload.on("small") : workload)
                .map(workload -> asQuery ? workload.asQuery() : workload)
                .filter(workload -> (names.isEmpty() && !workload.group().equals(Workload.TPCH))
                        || names.contains(workload.name())
                        || names.contains(workload.group()))
                .toList();
        compared.forEach(workload -> names.removeAll(List.of(workload.name(), workload.group())));
        Files.createDirectories(FOLDER);
        if (!compared.isEmpty()) {
            new Comparison(rounds, spark, brief).run(compared);
        }
        for (String name : names) {
            switch (name) {
                case "growth" -> GrowthBenchmark.run(rounds);
                case "service" -> ServiceBenchmark.run(FOLDER);
                case "tables" -> TableBenchmark.run(rounds, spark);
                case "partners" -> PartnerFilesBenchmark.run(rounds);
                case "yarn" -> YarnBenchmark.run();
                case "preview" -> PreviewBenchmark.run(FOLDER, rounds);
                case "charts" -> ChartBenchmark.run(FOLDER);
                case "search", "search-hbase" -> SearchBenchmark.run(FOLDER, name.equals("search-hbase"));
                default -> throw new IllegalArgumentException("No benchmark is called " + name);
            }
        }
        // A cluster's threads would keep the process alive.
        System.exit(0);
    }
}
