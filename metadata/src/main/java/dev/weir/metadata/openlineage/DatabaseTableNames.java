package dev.weir.metadata.openlineage;

import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the tables of the databases that OpenLineage has a convention for. */
final class DatabaseTableNames {
    /** A table's location is its database's URL without parameters, a slash, and the table as the pipeline wrote it. */
    private static final Pattern LOCATION =
            Pattern.compile("jdbc:(postgresql|mysql|mariadb|sqlserver|oracle|db2):(.*?)/((?:\"[^\"]*\"|[^/\"@])++)");

    private static final Pattern NAME_PART = Pattern.compile("\"((?:[^\"]|\"\")++)\"|[^.]++");

    private DatabaseTableNames() {}

    static Optional<DatasetName> at(String location, Optional<Dataset> description) {
        Matcher found = LOCATION.matcher(location);
        if (!found.matches() || !isTable(found, description)) {
            return Optional.empty();
        }
        String address = found.group(2);
        String table = found.group(3);
        Map<String, Object> source = description
                .flatMap(Dataset::reader)
                .map(SourceDefinition::properties)
                .orElse(Map.of());
        String url = String.valueOf(source.get("url"));
        return Optional.of(
                switch (found.group(1)) {
                    case "postgresql" ->
                        named(
                                "postgresql:" + (address.startsWith("//") ? address : "//localhost/" + address),
                                withSchema(
                                        parts(table, part -> part.toLowerCase(Locale.ROOT)),
                                        parameter(url, "currentSchema").or(() -> Optional.of("public"))));
                    case "mysql", "mariadb" -> named("mysql:" + address, parts(table, part -> part));
                    case "sqlserver" -> ofSqlServer(address, table, url);
                    default ->
                        // In Oracle and Db2 the default schema has the user's name.
                        named(
                                found.group(1) + ":" + address,
                                withSchema(
                                        parts(table, part -> part.toUpperCase(Locale.ROOT)),
                                        Optional.ofNullable(source.get("user"))
                                                .map(user -> user.toString().toUpperCase(Locale.ROOT))));
                });
    }

    /** A query's location is the URL alone, whose last part is then a database and no table. */
    private static boolean isTable(Matcher location, Optional<Dataset> description) {
        return description
                .map(data -> data.namedBy().equals("table"))
                .orElseGet(() -> location.group(1).equals("sqlserver")
                        ? !location.group(2).equals("/")
                        : !location.group(2).matches(".*//[^/]*|[^/]*/"));
    }

    /** Names a table through the OpenLineage library, which adds the default port and the URL's database. */
    private static DatasetName named(String url, List<String> parts) {
        DatasetIdentifier id = JdbcDatasetUtils.getDatasetIdentifier("jdbc:" + url, parts, new Properties());
        return new DatasetName(id.getNamespace(), id.getName());
    }

    /**
     * Names a SQL Server table without the OpenLineage library, which would use the name that the conventions reserve for Azure Synapse.
     */
    private static DatasetName ofSqlServer(String address, String table, String url) {
        List<String> parts = withSchema(parts(table, part -> part), Optional.of("dbo"));
        if (parts.size() == 2) {
            parameter(url, "database(?:Name)?").ifPresent(database -> parts.add(0, database));
        }
        return new DatasetName(
                "mssql:" + address.toLowerCase(Locale.ROOT) + (address.matches(".*:[0-9]+") ? "" : ":1433"),
                String.join(".", parts));
    }

    /** @param folding how the database stores a name that is not in quotes */
    private static List<String> parts(String table, UnaryOperator<String> folding) {
        return new ArrayList<>(NAME_PART
                .matcher(table)
                .results()
                .map(part -> part.group(1) != null ? part.group(1).replace("\"\"", "\"") : folding.apply(part.group()))
                .toList());
    }

    private static List<String> withSchema(List<String> parts, Optional<String> usual) {
        if (parts.size() == 1) {
            usual.ifPresent(schema -> parts.add(0, schema));
        }
        return parts;
    }

    /** The first value of one of a URL's parameters. */
    private static Optional<String> parameter(String url, String name) {
        return Pattern.compile("(?i)[?&;]" + name + "=([^&;,]+)")
                .matcher(url)
                .results()
                .map(found -> found.group(1))
                .findFirst();
    }
}
