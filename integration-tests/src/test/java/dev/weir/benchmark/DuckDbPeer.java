package dev.weir.benchmark;

import java.io.File;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs a script with DuckDB, in a process of its own, and compares results. */
public final class DuckDbPeer {
    private DuckDbPeer() {}

    public static void main(String[] statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute(String.join(";", statements));
        }
    }

    /** With this class and the driver alone, so that the peer does not pay for opening Hadoop's jars. */
    static List<String> command(Workload workload, Map<String, Path> inputs, Path output) {
        List<String> command = new ArrayList<>(List.of(
                "java",
                "-cp",
                home(DuckDbPeer.class) + File.pathSeparator + home(org.duckdb.DuckDBDriver.class),
                DuckDbPeer.class.getName()));
        inputs.forEach((table, file) -> command.add(Source.forDuckDb(table, file)));
        command.add("copy (" + workload.query() + ") to " + quoted(output.toString()) + " (format "
                + Engine.formatOf(output) + ")");
        return command;
    }

    static Path home(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** The number of rows. Two results are the same if the hashes of their rows, with their places if those count, add up to the same. */
    static long requireSameRows(Path ours, Path theirs, Workload workload) throws SQLException {
        List<BigDecimal> own = digest(ours, workload);
        if ((own.get(0).signum() == 0 && !workload.size().equals("small")) || !own.equals(digest(theirs, workload))) {
            throw new IllegalStateException(ours + " and " + theirs + " differ, or are empty");
        }
        return own.get(0).longValueExact();
    }

    private static List<BigDecimal> digest(Path result, Workload workload) throws SQLException {
        String files = quoted(Files.isDirectory(result) ? result + "/part-*" : result.toString());
        String rows = switch (workload.group().equals(Workload.TPCH) ? Workload.TPCH : Engine.formatOf(result)) {
            // DuckDB's quotients are doubles, and Weir's have 38 digits.
            case Workload.TPCH ->
                "select coalesce(try_cast(columns(*) as decimal(28, 6))::varchar, columns(*)) from read_csv(" + files
                        + ", header = true, all_varchar = true)";
            // Engines differ in how many zeros they put at the end of a number.
            case "csv" ->
                "select regexp_replace(columns(*), '^(-?[0-9]+)(\\.0*|(\\.[0-9]*[1-9])0*)$', '\\1\\3') from read_csv("
                        + files + ", header = true, all_varchar = true)";
            case "json" -> "from read_json(" + files + ")";
            default ->
                "select coalesce(try_cast(columns(*)::varchar as decimal(28, 8))::varchar, columns(*)::varchar) from read_parquet("
                        + files + ")";
        };
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet sums = statement.executeQuery("select count(*), sum(hash(*columns(*))) from (select "
                        + (workload.isOrdered() ? "row_number() over (), " : "") + "* from (" + rows + "))")) {
            sums.next();
            return Arrays.asList(sums.getBigDecimal(1), sums.getBigDecimal(2));
        }
    }

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
