package dev.weir.lake.hive;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.connectors.write.ReplacedRows;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.SchemaChange;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.WriteMode;
import dev.weir.lake.table.WriteRequest;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * A planned write to a Hive table.
 *
 * @param table the table's definition as it is to be once the write has committed
 * @param replaced the sink's {@code replace-where}, over the columns of {@code change}
 * @param order the position in {@code change} of each of the table's columns, in which the partition keys come last
 */
record HiveWrite(
        WriteMode mode,
        Table table,
        boolean isNew,
        boolean isIncrement,
        SchemaChange change,
        List<Integer> order,
        @Nullable ReplacedRows replaced)
        implements Serializable {
    static HiveWrite plan(HiveTable target, WriteRequest request) throws IOException {
        SourceContext context = request.context();
        Optional<HiveDefinition> present = target.present().map(table -> new HiveDefinition(target.name(), table));
        SchemaChange change = new SchemaChange(
                TableColumn.schemaOf(present.map(HiveDefinition::columns).orElse(List.of())), request);
        List<Integer> named = request.partitionBy().stream()
                .map(key -> keyOf(key, change, context))
                .distinct()
                .toList();
        List<Integer> keys = present.map(table -> table.partitionKeys().stream()
                        .map(key -> change.schema().indexOf(key.name()))
                        .toList())
                .orElse(named);
        if (!named.isEmpty() && !named.equals(keys)) {
            throw new UserException("has another `partition-by` than the table, which has "
                    + (keys.isEmpty()
                            ? "none"
                            : keys.stream()
                                    .map(key -> change.schema().field(key).name())
                                    .toList()) + ". Leave it out to follow the table.");
        }
        List<Integer> stored = IntStream.range(0, change.schema().size())
                .boxed()
                .filter(column -> !keys.contains(column))
                .toList();
        Table table = present.isPresent() ? present.get().table().deepCopy() : newTable(target);
        List<FieldSchema> old = Stream.concat(table.getSd().getCols().stream(), table.getPartitionKeys().stream())
                .toList();
        Function<List<Integer>, List<FieldSchema>> fields = columns -> new ArrayList<>(columns.stream()
                .map(column -> fieldOf(change.schema().field(column), column < old.size() ? old.get(column) : null))
                .toList());
        table.getSd().setCols(fields.apply(stored));
        table.setPartitionKeys(fields.apply(keys));
        ReplacedRows replaced = request.replaceWhere()
                .map(where -> ReplacedRows.bind(where, change.schema(), context))
                .orElse(null);
        HiveWrite write = new HiveWrite(
                request.mode(),
                table,
                present.isEmpty(),
                context.getsIncrement(),
                change,
                Stream.concat(stored.stream(), keys.stream()).toList(),
                replaced);
        write.requireSupported(target, keys);
        return write;
    }

    private static int keyOf(Name key, SchemaChange change, StageContext context) {
        int column = change.schema().find(key.text());
        if (column < 0
                || change.schema().field(column).type().members().size() > 0
                || change.schema().field(column).type().is(Type.Kind.BYTES)) {
            throw new UserException("cannot partition a Hive table by " + key.text()
                    + ", which must be a top-level field that is not nested or of bytes."
                    + Suggestions.hint(key.text(), context.input().names()));
        }
        return column;
    }

    private static FieldSchema fieldOf(Field field, @Nullable FieldSchema old) {
        if (old == null) {
            return new FieldSchema(
                    HiveTypes.requireName(field.name()).toLowerCase(Locale.ROOT),
                    HiveTypes.nameOf(field.name(), field.type(), null),
                    null);
        }
        String type = HiveTypes.nameOf(field.name(), field.type(), HiveTypes.parse(old));
        return HiveTypes.columnOf(old).type().equals(field.type())
                ? old
                : new FieldSchema(old.getName(), type, old.getComment());
    }

    /** It is external, since Hive 3 and later want a managed table to be transactional. */
    private static Table newTable(HiveTable target) throws IOException {
        TableName name = target.name();
        String database = target.metastore()
                .call(client -> client.getDatabase(name.database()).getLocationUri());
        return new Table(
                name.table(),
                name.database(),
                UserGroupInformation.getCurrentUser().getShortUserName(),
                0,
                0,
                0,
                target.newFormat().descriptor(database.replaceFirst("/$", "") + "/" + name.table()),
                new ArrayList<>(),
                new HashMap<>(Map.of("EXTERNAL", "TRUE")),
                null,
                null,
                "EXTERNAL_TABLE");
    }

    private void requireSupported(HiveTable target, List<Integer> keys) throws IOException {
        HiveDefinition definition = definition();
        Map<String, String> properties = definition.propertiesOf(table.getSd());
        boolean keepsOwnSchema = properties.keySet().stream()
                .anyMatch(key -> key.startsWith("spark.sql.sources.schema") || key.startsWith("avro.schema."));
        Optional<Table> present = target.present();
        String problem = "";
        if (mode == WriteMode.MERGE) {
            problem = "only an Iceberg table takes a merge";
        } else if (table.getSd().getColsSize() == 0) {
            problem = "every field is a partition's, which leaves none for the files";
        } else if (table.getSd().getNumBuckets() > 0
                || table.getSd().isStoredAsSubDirectories()
                || properties.containsKey("spark.sql.sources.schema.numBuckets")) {
            problem = "it is bucketed, and Weir lacks that";
        } else if (mode == WriteMode.REPLACE_PARTITIONS && keys.isEmpty()) {
            problem = "it has no partitions. Give it `partition-by`, or use `mode: replace`";
        } else if (replaced != null && !replaced.condition().slots().stream().allMatch(keys::contains)) {
            problem = "`replace-where` may use only its partition keys. An Iceberg table can replace by any condition";
        } else if (keys.stream().anyMatch(key -> change.sourceOf(key) < 0)) {
            problem = "the records lack one of its partition keys, "
                    + TableColumn.schemaOf(definition.partitionKeys()).names();
        } else if (present.isPresent() && !present.get().getPartitionKeys().equals(table.getPartitionKeys())) {
            problem = "a value does not fit the type of its partition key";
        } else if (present.isPresent()
                && keepsOwnSchema
                && !present.get().getSd().getCols().equals(table.getSd().getCols())) {
            problem = "its columns would have to change, at \""
                    + table.getSd().getCols().stream()
                            .filter(column -> !present.get().getSd().getCols().contains(column))
                            .findFirst()
                            .orElseThrow()
                            .getName()
                    + "\", and its properties hold a second copy of its schema. Alter the table with the engine that made it";
        } else if (storage() == HiveStorage.AVRO
                && table.getSd().getCols().stream()
                        .anyMatch(column -> column.getType().matches("(.*[<:,])?timestamp.*"))) {
            problem = "Weir cannot write a timestamp in Avro as Hive reads it";
        }
        if (!problem.isEmpty()) {
            throw new UserException("cannot write the Hive table " + target.name() + ": " + problem + ".");
        }
        target.guard().check(location(target.configuration()));
    }

    HiveDefinition definition() {
        return new HiveDefinition(new TableName(table.getDbName(), table.getTableName()), table);
    }

    HiveStorage storage() {
        return HiveStorage.of(table.getSd(), definition().name());
    }

    Path location(Configuration configuration) {
        return Locations.path(table.getSd().getLocation(), configuration);
    }

    /** Whether the write empties a partition even if it has no rows for it. */
    boolean replaces(Map<String, @Nullable Object> partition) {
        List<TableColumn> columns = definition().columns();
        @Nullable Object[] values = new Object[columns.size()];
        IntStream.range(0, columns.size())
                .forEach(column -> values[order.get(column)] =
                        partition.get(columns.get(column).name()));
        return mode == WriteMode.REPLACE && (replaced == null || replaced.matches(values));
    }
}
