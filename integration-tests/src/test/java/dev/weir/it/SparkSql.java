package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Spark with Iceberg, Delta and Hive, in a process of its own. */
public final class SparkSql implements AutoCloseable {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final Process process;

    /** @param tables the folder of the catalog {@code lake}, whose tables are at bare paths */
    public SparkSql(Path tables, String... settings) throws IOException {
        Path folder = JavaServer.newFolder("spark");
        List<String> command = JavaServer.java("spark", folder, "SparkShell.java");
        // The benchmark must not hold Spark to the options that suit a short test.
        command.removeIf(option -> option.startsWith("-XX:") || option.startsWith("-Xmn"));
        Stream.concat(
                        Stream.of(
                                "master=local[*]",
                                "app.name=weir",
                                "ui.enabled=false",
                                "driver.host=127.0.0.1",
                                "log.level=WARN",
                                "sql.session.timeZone=UTC",
                                "sql.shuffle.partitions="
                                        + 4 * Runtime.getRuntime().availableProcessors(),
                                "sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension",
                                "sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
                                "sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
                                "sql.catalog.lake.type=hadoop",
                                "sql.catalog.lake.cache-enabled=false",
                                "sql.catalog.lake.warehouse=file:" + tables),
                        Stream.of(settings))
                .forEach(setting -> command.add(1, "-Dspark." + setting));
        command.addAll(1, List.of("-Xmx4g", "-Duser.timezone=UTC", "-Dstdout.encoding=UTF-8", "-Dfile.encoding=UTF-8"));
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(folder.resolve("spark.log").toFile())
                .start();
    }

    /** Runs each in turn, and gives the rows of the last. */
    public List<JsonNode> run(String... statements) throws IOException {
        List<JsonNode> rows = new ArrayList<>();
        for (String statement : statements) {
            rows.clear();
            process.outputWriter(UTF_8)
                    .append(statement.replace('\n', ' '))
                    .append('\n')
                    .flush();
            String line = process.inputReader(UTF_8).readLine();
            for (;
                    line != null && !line.startsWith(".");
                    line = process.inputReader(UTF_8).readLine()) {
                if (line.startsWith("{")) {
                    rows.add(JSON.readTree(line));
                }
            }
            assertThat(line).as(statement).isEqualTo(".");
        }
        return rows;
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
