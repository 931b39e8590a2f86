package dev.weir.lake.stage;

import dev.weir.api.UserException;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceDefinition;
import dev.weir.lake.hive.TableName;
import dev.weir.values.io.TableFormats;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Where a table is: at a path, or under a name in a metastore. */
public record TableAddress(Optional<String> path, Optional<String> table, CatalogLogin login) {
    static final String PATH = "The table's folder, for one that is in no metastore.";
    static final String TABLE = "Or its name in a metastore, such as `sales.orders`.";

    public TableAddress {
        if (path.isPresent() == table.isPresent()
                || (path.isPresent() && login.metastore().isPresent())) {
            throw new UserException("needs either a `path`, or a `table` in a metastore.");
        }
    }

    /** Whether a path is the folder of a table of any kind, and so is not to be read as plain files. */
    public static boolean isTable(String path, Configuration configuration) throws IOException {
        Path folder = FileSystems.qualify(path, configuration);
        FileSystem system = FileSystems.of(folder, configuration);
        return system.exists(folder)
                && system.getFileStatus(folder).isDirectory()
                && !new TableFormats(system, "read").kindOf(folder).isEmpty();
    }

    Dataset dataset(Configuration configuration) throws IOException {
        if (path.isPresent()) {
            String location = FileSystems.qualify(path.get(), configuration).toString();
            return new Dataset(
                    "path",
                    location,
                    Map.of("format", "table"),
                    Optional.of(
                            new SourceDefinition("read-table", Map.of("path", SourceDefinition.literal(location)))));
        }
        String uri = login.uri(configuration).split(",", -1)[0].replaceFirst("/$", "");
        boolean isHive = uri.startsWith("thrift:");
        String name = isHive ? TableName.parse(table.orElseThrow()).toString() : table.orElseThrow();
        // The location has the form from which OpenLineage's name for the table is made.
        String location = (isHive
                        ? uri.replaceFirst("^thrift", "hive")
                        : uri.replaceFirst("^https?", "iceberg")
                                + login.warehouse().map(each -> "/" + each).orElse(""))
                + "/" + name;
        return new Dataset(
                "table",
                location,
                Map.of("format", "table"),
                Optional.of(new SourceDefinition("read-table", Map.of("table", SourceDefinition.literal(name)))));
    }

    static boolean isLoginProperty(String property) {
        return Set.of("metastore", "warehouse", "token", "credential").contains(property);
    }
}
