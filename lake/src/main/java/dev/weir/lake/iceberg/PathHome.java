package dev.weir.lake.iceberg;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.lake.table.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;

/** A table that is known by its folder alone. */
public record PathHome(Path path, Configuration configuration, Locations.Guard guard) implements TableHome {
    @Override
    public String name() {
        return FileSystems.show(path);
    }

    private PathOperations operations() throws IOException {
        TableFileIO io = TableFileIO.of(configuration);
        io.guardWith(guard);
        return new PathOperations(path, io);
    }

    @Override
    public Session open() {
        return new Session() {
            @Override
            public Optional<Table> load() throws IOException {
                PathOperations operations = operations();
                return operations.current() == null
                        ? Optional.empty()
                        : Optional.of(new BaseTable(operations, name(), report -> {}));
            }

            @Override
            public Transaction create(
                    Schema schema, PartitionSpec spec, Map<String, String> properties, String location)
                    throws IOException {
                return Transactions.createTableTransaction(
                        name(),
                        operations(),
                        TableMetadata.newTableMetadata(schema, spec, SortOrder.unsorted(), path.toString(), properties),
                        report -> {});
            }

            @Override
            public void requireWritable() throws IOException {
                Optional<Path> own = load().map(table -> Locations.path(table.location(), configuration));
                if (own.isPresent() && !isHere(own.get())) {
                    throw new UserException("will not write to " + name() + ", which is a copy of the table at "
                            + own.get() + " and still lists that one's files. Read it into a new table instead.");
                }
                operations().requireAtomicCreate();
            }
        };
    }

    private boolean isHere(Path location) throws IOException {
        Path other = FileSystems.of(location, configuration).makeQualified(location);
        return other.equals(path)
                || (FileSystems.isLocal(other)
                        && FileSystems.isLocal(path)
                        && Files.exists(FileSystems.toLocal(other))
                        && Files.isSameFile(FileSystems.toLocal(other), FileSystems.toLocal(path)));
    }
}
