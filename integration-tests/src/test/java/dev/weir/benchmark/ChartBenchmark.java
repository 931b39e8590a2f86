package dev.weir.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/** Times charts of a million rows through a running server, from the request until the rows are at hand. */
final class ChartBenchmark {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int ROWS = 1_000_000;
    private static final int WARM_UP = 3;
    private static final int REQUESTS = 7;
    private static final List<Map.Entry<String, String>> CHARTS = List.of(
            Map.entry("a line of daily sums", """
                    {"kind": "line", "x": "placed", "bucket": "day", "values": [{"aggregate": "sum", "field": "total"}]}"""),
            Map.entry("a number", """
                    {"kind": "number", "values": [{"aggregate": "sum", "field": "total"}]}"""),
            Map.entry("the top 20 of 50,000 bars", """
                    {"kind": "bar", "x": "customer", "top": 20, "values": [{"aggregate": "sum", "field": "total"}]}"""),
            Map.entry("a scatter chart, on its grid", """
                    {"kind": "scatter", "x": "items", "values": [{"field": "total"}]}"""),
            Map.entry("a table of every field", """
                    {"kind": "table"}"""));

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String address;
    private final String token;

    private ChartBenchmark(String address, String token) {
        this.address = address;
        this.token = token;
    }

    static void run(Path root) throws Exception {
        Path folder = Files.createDirectories(root.resolve("charts"));
        Map<String, String> home = Map.of("WEIR_HOME", folder.resolve("home").toString());
        Path csv = folder.resolve("orders.csv");
        Path parquet = folder.resolve("orders.parquet");
        if (!Files.exists(parquet)) {
            writeOrders(csv);
            Measured.of(
                    List.of(Measured.WEIR, "query", "select * from '" + csv + "'", "--to", parquet.toString()), home);
        }
        String token = UUID.randomUUID().toString();
        ProcessBuilder builder = new ProcessBuilder(Measured.WEIR, "serve", "--port", "0")
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(home);
        builder.environment().put("WEIR_TOKEN", token);
        Process server = builder.start();
        try {
            String address = server.inputReader().readLine().replaceAll(".*(http://[0-9.:]+).*", "$1");
            new ChartBenchmark(address + "/v3/namespaces/default/", token).print(csv, parquet);
        } finally {
            server.destroy();
            server.waitFor();
        }
    }

    private static void writeOrders(Path file) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        LocalDateTime start = LocalDateTime.of(2024, 1, 1, 0, 0);
        List<String> countries = List.of("DE", "FR", "JP", "BR", "US", "IN", "NG", "AU");
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("id,placed,customer,country,items,total\n");
            for (int id = 1; id <= ROWS; id++) {
                out.write(String.format(
                        Locale.ROOT,
                        "%d,%s,%d,%s,%d,%d.%02d\n",
                        id,
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(start.plusSeconds(31L * id)),
                        random.nextInt(50_000),
                        countries.get(random.nextInt(countries.size())),
                        1 + random.nextInt(100),
                        random.nextInt(500),
                        random.nextInt(100)));
            }
        }
    }

    private void print(Path csv, Path parquet) throws Exception {
        for (Path file : List.of(csv, parquet)) {
            send("PUT", "datasets/" + file.getFileName(), Map.of("type", "read-file", "path", file.toString()));
        }
        System.out.printf(Locale.ROOT, "%nCSV of %,d bytes, Parquet of %,d.%n", Files.size(csv), Files.size(parquet));
        System.out.printf(
                Locale.ROOT,
                "The server's first chart took %.0f ms.%n",
                1000 * seconds(CHARTS.get(0).getValue(), csv, false));
        System.out.println(
                "\n| chart | CSV | CSV, cached | Parquet | Parquet, cached |\n| --- | --- | --- | --- | --- |");
        for (Map.Entry<String, String> chart : CHARTS) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.0f | %.0f | %.0f | %.0f |%n",
                    chart.getKey(),
                    millis(chart.getValue(), csv, false),
                    millis(chart.getValue(), csv, true),
                    millis(chart.getValue(), parquet, false),
                    millis(chart.getValue(), parquet, true));
        }
    }

    private double millis(String chart, Path file, boolean cached) throws Exception {
        List<Measured> times = new ArrayList<>();
        for (int i = 0; i < WARM_UP + REQUESTS; i++) {
            times.add(new Measured(seconds(chart, file, cached), 0));
        }
        return 1000 * Measured.median(times.subList(WARM_UP, times.size())).seconds();
    }

    /** A new time on the file puts the earlier result out of date. */
    private double seconds(String chart, Path file, boolean cached) throws Exception {
        if (!cached) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis()));
        }
        ObjectNode body = JSON.createObjectNode();
        body.set(
                "chart",
                ((ObjectNode) JSON.readTree(chart))
                        .put("dataset", file.getFileName().toString()));
        long start = System.nanoTime();
        JsonNode answer = send("POST", "charts/query", body);
        while (answer.has("ticket")) {
            answer = send("POST", "charts/query", body.set("ticket", answer.get("ticket")));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (answer.get("rows").isEmpty() || answer.get("cached").asBoolean() != cached) {
            throw new IllegalStateException("The chart has an unexpected answer: " + answer);
        }
        return seconds;
    }

    private JsonNode send(String method, String path, Object body) throws Exception {
        HttpResponse<String> response = client.send(
                HttpRequest.newBuilder(URI.create(address + path))
                        .header("Authorization", "Bearer " + token)
                        .method(method, HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IllegalStateException(path + ": " + response.body());
        }
        return JSON.readTree(response.body());
    }
}
