package dev.weir.lake.stage;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.lake.table.IncrementalTableSource;
import dev.weir.lake.table.ReadRequest;
import dev.weir.lake.table.TableScan;
import dev.weir.lake.table.TableSource;
import dev.weir.values.convert.Casts;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code read-table} stage. */
public final class ReadTable implements TableStage<ReadTable.Config> {
    @Stage(
            type = "read-table",
            inputs = Stage.Inputs.NONE,
            doc =
                    "Reads an Iceberg, Delta or Hive table, and skips the partitions and files that the filter after it rules out.",
            example = """
                table: sales.orders
                metastore: thrift://hive:9083""")
    public record Config(
            @Property(value = TableAddress.PATH, reach = Property.Reach.FILES)
            Optional<String> path,

            @Property(TableAddress.TABLE) Optional<String> table,

            @Property(value = CatalogLogin.METASTORE, reach = Property.Reach.ANYTHING)
            Optional<String> metastore,

            @Property("The id of an earlier snapshot to read, or a Delta table's version.")
            Optional<Long> snapshot,

            @Property("Or a time. It reads the table as it was then.")
            Optional<String> asOf,

            @Property(
                    value =
                            "A small file in which it keeps its place, so that each run reads only the rows that were appended since the last.",
                    reach = Property.Reach.FILES)
            Optional<String> mark,

            @Property(value = CatalogLogin.WAREHOUSE, reach = Property.Reach.ANYTHING)
            Optional<String> warehouse,

            @Property(value = CatalogLogin.TOKEN, secret = true)
            Optional<String> token,

            @Property(value = CatalogLogin.CREDENTIAL, secret = true)
            Optional<String> credential) {
        public TableAddress address() {
            return new TableAddress(path, table, new CatalogLogin(metastore, warehouse, token, credential));
        }
    }

    @Override
    public Dataset dataset(Config config, SourceContext context) throws IOException {
        return config.address().dataset(context.configuration());
    }

    @Override
    public StagePlan plan(Config config, StageContext stage) throws IOException {
        SourceContext context = (SourceContext) stage;
        if (Stream.of(config.snapshot(), config.asOf(), config.mark())
                        .filter(Optional::isPresent)
                        .count()
                > 1) {
            throw new UserException("can have only one of `snapshot`, `as-of` and `mark`.");
        }
        String before =
                config.mark().isEmpty() ? "" : context.readMark(config.mark().get());
        TableScan scan = new TableFinder(context.configuration(), context::requireAllowed)
                .find(config.address())
                .scan(new ReadRequest(
                        config.snapshot(),
                        config.asOf().map(time -> (Instant)
                                requireNonNull(Casts.EXACT.cast(Text.of(time), Type.TIMESTAMPTZ, context.zone()))),
                        IncrementalTableSource.versionIn(before, config.mark().orElse("")),
                        context));
        if (config.mark().isPresent() && scan.version().isEmpty()) {
            throw new UserException(
                    "reads a Hive table, which has no snapshots. `mark` needs an Iceberg or a Delta table.");
        }
        return (config.mark().isPresent()
                        ? new IncrementalTableSource(scan, config.mark().get(), before)
                        : new TableSource(scan))
                .plan();
    }
}
