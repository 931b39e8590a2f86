package dev.weir.cli;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.lake.hive.HiveSite;
import dev.weir.lake.stage.ReadTable;
import dev.weir.lake.stage.TableAddress;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Decides what a name on the command line stands for: a table's folder, a table in a metastore, or a dataset of the catalog. */
record TableNames(Environment environment, Optional<String> metastore, Optional<String> connection) {
    /** Returns the properties of the {@code read-table} stage that reads the name, or empty if the name is of plain files or a dataset. */
    Optional<Map<String, String>> readerOf(String name, boolean isPath) throws IOException {
        if (isPath) {
            return TableAddress.isTable(name, environment.configuration())
                    ? Optional.of(Map.of("path", name))
                    : Optional.empty();
        }
        Map<String, String> properties = new HashMap<>(Map.of("table", name));
        metastore.ifPresent(address -> properties.put("metastore", address));
        connection.ifPresent(named -> properties.put("connection", named));
        boolean isInMetastore = properties.size() > 1
                || (name.matches("\\w+\\.\\w+")
                        && dataset(name).isEmpty()
                        && HiveSite.metastoreIn(HiveSite.addedTo(environment.configuration()))
                                .isPresent());
        return isInMetastore ? Optional.of(properties) : Optional.empty();
    }

    private Optional<SourceDefinition> dataset(String name) throws IOException {
        try {
            return Optional.of(environment.datasets().find(name));
        } catch (UserException e) {
            return Optional.empty();
        }
    }

    /**
     * Returns the address of the named table. A table's folder of that name wins. The reader's properties are bound as a pipeline's are, so
     * that connections and secrets work.
     */
    TableAddress addressOf(String name) throws IOException {
        boolean isNamed = metastore.isPresent() || connection.isPresent();
        Optional<Map<String, String>> reader = isNamed ? Optional.empty() : readerOf(name, true);
        if (reader.isEmpty()) {
            reader = readerOf(name, false);
        }
        Map<String, Object> properties = reader.isPresent()
                ? literal(reader.get())
                : dataset(name)
                        .filter(source -> source.type().equals("read-table"))
                        .map(SourceDefinition::properties)
                        .orElseGet(() -> literal(Map.of("path", name)));
        return environment.validator(Map.of()).bind(new ReadTable(), properties).address();
    }

    private static Map<String, Object> literal(Map<String, String> properties) {
        return properties.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, each -> SourceDefinition.literal(each.getValue())));
    }
}
