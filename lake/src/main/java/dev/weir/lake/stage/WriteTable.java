package dev.weir.lake.stage;

import dev.weir.api.UserException;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.lake.hive.HiveStorage;
import dev.weir.lake.table.LakeTable;
import dev.weir.lake.table.WriteMode;
import dev.weir.lake.table.WriteRequest;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The {@code write-table} stage. */
public final class WriteTable implements TableStage<WriteTable.Config> {
    @Stage(
            type = "write-table",
            doc =
                    "Writes an Iceberg or a Hive table, and makes it if it does not exist. A new field adds a column. Nothing changes until every job of the run has succeeded.",
            example = """
                path: lake/orders
                mode: merge
                keys: [id]
                order-by: [seq desc]
                delete-where: op = 'D'
                partition-by: [day]""")
    public record Config(
            @Property(value = TableAddress.PATH, reach = Property.Reach.FILES)
            Optional<String> path,

            @Property(TableAddress.TABLE) Optional<String> table,

            @Property(value = CatalogLogin.METASTORE, reach = Property.Reach.ANYTHING)
            Optional<String> metastore,

            @Property(
                    value =
                            "What happens where the table exists. `replace` swaps all its rows, `replace-partitions` the partitions that the run writes, and `merge` the rows with the same `keys`.",
                    fallback = "fail")
            WriteMode mode,

            @Property(
                    value =
                            "A new table's partitions: fields or, for Iceberg, `year(f)`, `month(f)`, `day(f)`, `hour(f)`, `bucket(16, f)` and `truncate(4, f)`.",
                    mayBeEmpty = true)
            List<Name> partitionBy,

            @Property(
                    "With `mode: replace`: only the rows that meet this condition are replaced, even by nothing. A record outside it fails the run.")
            Optional<Expression> replaceWhere,

            @Property(value = "With `mode: merge`: the fields that identify a row.", mayBeEmpty = true)
            List<Name> keys,

            @Property(
                    value = "With `mode: merge`: the order of the changes to one key, of which the first wins.",
                    mayBeEmpty = true)
            List<Name> orderBy,

            @Property("With `mode: merge`: a change that meets this condition removes its key's row.")
            Optional<Expression> deleteWhere,

            @Property(
                    value = "Fields that are not stored, such as those that only `order-by` and `delete-where` use.",
                    mayBeEmpty = true)
            List<Name> omit,

            @Property(value = "What a new table is. One that exists keeps its kind.", fallback = "iceberg")
            Kind kind,

            @Property("What the files of a new Hive table are. It is Parquet if this is left out.")
            Optional<HiveStorage> format,

            @Property(value = CatalogLogin.WAREHOUSE, reach = Property.Reach.ANYTHING)
            Optional<String> warehouse,

            @Property(value = CatalogLogin.TOKEN, secret = true)
            Optional<String> token,

            @Property(value = CatalogLogin.CREDENTIAL, secret = true)
            Optional<String> credential) {
        TableAddress address() {
            return new TableAddress(path, table, new CatalogLogin(metastore, warehouse, token, credential));
        }
    }

    /** The kinds of table that can be made. */
    public enum Kind {
        ICEBERG,
        HIVE
    }

    @Override
    public Dataset dataset(Config config, SourceContext context) throws IOException {
        return config.address().dataset(context.configuration());
    }

    @Override
    public StagePlan plan(Config config, StageContext stage) throws IOException {
        SourceContext context = (SourceContext) stage;
        requireConsistent(config);
        LakeTable table = new TableFinder(context.configuration(), context::requireAllowed)
                .find(
                        config.address(),
                        Optional.of(config.format().orElse(HiveStorage.PARQUET))
                                .filter(unused -> config.kind() == Kind.HIVE));
        return StagePlan.sink(
                context.isRecovering()
                        ? table.recovering()
                        : table.write(new WriteRequest(
                                config.mode(),
                                config.partitionBy(),
                                config.replaceWhere(),
                                config.keys(),
                                config.orderBy(),
                                config.deleteWhere(),
                                config.omit(),
                                context)),
                context.input());
    }

    private static void requireConsistent(Config config) {
        boolean merges = config.mode() == WriteMode.MERGE;
        if (merges && config.keys().isEmpty()) {
            throw new UserException("merges, and so needs `keys`: the fields that identify a row.");
        } else if (!merges
                && !(config.keys().isEmpty()
                        && config.orderBy().isEmpty()
                        && config.deleteWhere().isEmpty())) {
            throw new UserException("has `keys`, `order-by` or `delete-where`, which need `mode: merge`.");
        } else if (config.replaceWhere().isPresent() && config.mode() != WriteMode.REPLACE) {
            throw new UserException("has `replace-where`, which needs `mode: replace`.");
        } else if (config.format().isPresent() && config.kind() != Kind.HIVE) {
            throw new UserException(
                    "has a `format`, which needs `kind: hive`. An Iceberg table is written as Parquet.");
        }
    }
}
