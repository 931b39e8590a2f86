package dev.weir.lake.iceberg;

import dev.weir.api.UserException;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.Sink;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.write.ReplacedRows;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.SchemaChange;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.TableFile;
import dev.weir.lake.table.TableScan;
import dev.weir.lake.table.TableSource;
import dev.weir.lake.table.WriteMode;
import dev.weir.lake.table.WriteRequest;
import dev.weir.transforms.join.Join;
import dev.weir.transforms.order.Ordering;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Plans a write to an Iceberg table. */
final class IcebergWrite {
    /** The properties of a new table. Snappy is Weir's default for other Parquet files too. */
    static final Map<String, String> NEW_TABLE =
            Map.of(TableProperties.FORMAT_VERSION, "2", TableProperties.PARQUET_COMPRESSION, "snappy");

    private static final int KEY_BYTES = 9;

    private final TableHome home;
    private final WriteRequest request;
    private final SourceContext context;
    private final boolean exists;
    private final SchemaChange change;
    private final Table table;
    private final long base;
    private final FileLayout layout;
    private final boolean changesSchema;
    private final List<Steps.Part> parts = new ArrayList<>();
    private final List<String> dropped = new ArrayList<>();

    IcebergWrite(TableHome home, TableHome.Session session, WriteRequest request) throws IOException {
        this.home = home;
        this.request = request;
        this.context = request.context();
        Optional<Table> present = session.load();
        this.exists = present.isPresent();
        List<Types.NestedField> writable = present.map(this::writableFields).orElse(List.of());
        this.change = new SchemaChange(TableColumn.schemaOf(IcebergTypes.columnsOf(writable, null)), request);
        AtomicInteger ids = new AtomicInteger(Integer.MAX_VALUE / 2);
        org.apache.iceberg.Schema wanted =
                new org.apache.iceberg.Schema(IcebergTypes.fieldsFor(change.schema(), writable, ids::incrementAndGet));
        this.table = exists
                ? present.get()
                : session.create(
                                wanted,
                                PartitionSpecs.parse(request.partitionBy(), wanted, change.schema(), context),
                                NEW_TABLE,
                                "")
                        .table();
        org.apache.iceberg.Schema evolved =
                exists ? table.updateSchema().unionByNameWith(wanted).apply() : table.schema();
        this.changesSchema = !evolved.asStruct().equals(table.schema().asStruct());
        this.layout = FileLayout.of(
                table,
                new org.apache.iceberg.Schema(change.schema().names().stream()
                        .map(evolved.asStruct()::field)
                        .toList()));
        this.base = exists ? snapshotThatIsRead().orElse(IcebergScan.currentOf(table)) : IcebergScan.NO_SNAPSHOT;
        home.guard().check(Locations.path(layout.folder(), home.configuration()));
        if (exists) {
            requireSamePartitioning(evolved);
        }
    }

    /** Returns the columns whose types Weir can write. Any other column is left out of the files, and so is null in the new rows. */
    private List<Types.NestedField> writableFields(Table present) {
        List<Types.NestedField> writable = new ArrayList<>();
        for (Types.NestedField field : present.schema().columns()) {
            boolean isGiven = context.input().find(field.name()) >= 0;
            if (!isGiven && field.writeDefault() != null) {
                throw new UserException("gets no \"" + field.name()
                        + "\", and Weir lacks the default value that the table has for it. Derive the field.");
            } else if (IcebergTypes.isWritable(field.type())) {
                writable.add(field);
            } else if (isGiven || field.isRequired() || request.mode() == WriteMode.MERGE) {
                throw new UserException("cannot write the column \"" + field.name() + "\": Weir reads Iceberg's "
                        + field.type() + ", and does not write it.");
            }
        }
        return writable;
    }

    /**
     * Returns the snapshot that a source of this pipeline reads from the same table, if one does. The source saw the table a moment
     * earlier, and the write must conflict with whatever was committed since.
     */
    private Optional<Long> snapshotThatIsRead() {
        String start = IcebergScan.identityOf(table) + " ";
        return context.earlierSources().stream()
                .filter(TableSource.class::isInstance)
                .map(source -> ((TableSource) source).scan().version())
                .filter(version -> version.startsWith(start))
                .map(version -> Long.valueOf(version.substring(start.length())))
                .findFirst();
    }

    private void requireSamePartitioning(org.apache.iceberg.Schema evolved) {
        List<String> own = PartitionSpecs.show(table.spec());
        if (!request.partitionBy().isEmpty()
                && !PartitionSpecs.show(PartitionSpecs.parse(request.partitionBy(), evolved, change.schema(), context))
                        .equals(own)) {
            context.error(
                    context.locate("partition-by"),
                    "has another `partition-by` than the table, which has " + (own.isEmpty() ? "none" : own)
                            + ". Leave it out to follow the table.");
        }
    }

    Sink plan() throws IOException {
        ReplacedRows replaced = request.replaceWhere()
                .map(where -> ReplacedRows.bind(where, change.schema(), context))
                .orElse(null);
        Optional<Expression> conflicts = Optional.empty();
        Steps.Feed rows = new Steps.StageInput(0);
        if (request.mode() == WriteMode.MERGE) {
            rows = planMerge();
            conflicts = Optional.of(Expressions.alwaysTrue());
        } else if (replaced != null) {
            conflicts = Optional.of(planReplacing(replaced));
        } else if (request.mode() == WriteMode.REPLACE_PARTITIONS) {
            requireOnePartitioning();
        }
        WriteIntent intent = new WriteIntent(
                request.mode(),
                exists ? IcebergScan.identityOf(table) : "",
                table.location(),
                base,
                layout,
                changesSchema,
                conflicts
                        .map(filter -> ExpressionParser.toJson(org.apache.iceberg.expressions.Binder.bind(
                                table.schema().asStruct(), filter, true)))
                        .orElse(""),
                dropped,
                context.getsIncrement());
        RowSink writer = new RowSink(
                layout,
                change,
                replaced,
                request.deleteWhere()
                        .map(where -> ReplacedRows.bind(where, change.input(), context))
                        .orElse(null),
                exists && request.mode() == WriteMode.MERGE);
        parts.add(new Steps.Part("", StagePlan.sink(writer, change.input()), List.of(rows), -1));
        return new IcebergSink(
                home,
                new IcebergSink.Planned(
                        intent,
                        writer,
                        parts.size() == 1 ? Optional.empty() : Optional.of(new Steps(parts, List.of()))));
    }

    /**
     * Checks that the table is partitioned, and has no files of an older partitioning. The library replaces only the files of the current
     * one, so older rows would stay beside their replacements.
     */
    private void requireOnePartitioning() {
        if (table.spec().isUnpartitioned()) {
            context.error(
                    context.locate("mode"),
                    "writes a table with no partitions. Give it `partition-by`, or use `mode: replace`.");
        } else if (base != IcebergScan.NO_SNAPSHOT
                && table.snapshot(base).dataManifests(table.io()).stream()
                        .anyMatch(manifest ->
                                manifest.partitionSpecId() != table.spec().specId()
                                        && (manifest.hasAddedFiles() || manifest.hasExistingFiles()))) {
            context.error(
                    context.locate("mode"),
                    "cannot replace partitions of a table that still has files of an earlier partitioning. Use `replace-where`, or run `weir table compact` first.");
        }
    }

    private Steps.Feed add(String label, StagePlan plan, long expectedBytes, Steps.Feed... inputs) {
        parts.add(new Steps.Part(label, plan, List.of(inputs), expectedBytes));
        return new Steps.EarlierStep(parts.size() - 1);
    }

    /** Plans a merge. The table's rows that have the changes' keys are deleted by position, so no data file is rewritten. */
    private Steps.Feed planMerge() throws IOException {
        MergeKeys keys = MergeKeys.bind(request.keys(), change, context);
        List<Ordering.Term> order = Ordering.bind(request.orderBy(), context).terms();
        WinningChanges winning = new WinningChanges(
                keys,
                List.copyOf(order.subList(
                        0, Math.min(order.size(), request.orderBy().size()))));
        Steps.Feed winners = add("winning changes", winning.plan(), -1, new Steps.StageInput(0));
        List<FileScanTask> tasks = IcebergScan.tasksOf(table, base, Expressions.alwaysTrue(), false);
        requirePositionDeletes("merge into");
        if (tasks.isEmpty()) {
            return winners;
        }
        StagePlan old = sourceOf(tasks);
        List<Node> tableKeys = new ArrayList<>();
        List<Node> changeKeys = new ArrayList<>();
        for (Field key : keys.schema().fields()) {
            if (table.schema().asStruct().field(key.name()) == null) {
                context.error(context.locate("keys"), "has the key \"" + key.name() + "\", which the table lacks.");
            }
            tableKeys.add(Node.of(FieldRef.at(old.schema(), old.schema().indexOf(key.name()))));
            changeKeys.add(Node.of(FieldRef.at(keys.schema(), changeKeys.size())));
        }
        Schema pairs = keys.schema().fields().stream()
                .map(key -> key.named("(changed " + key.name() + ")"))
                .reduce(old.schema(), Schema::with, (first, second) -> second);
        Steps.Feed changed =
                add("keys", keys.plan(), context.inputRecords(0).orElse(1) * KEY_BYTES * tableKeys.size(), winners);
        Steps.Feed matched = add(
                "changed rows",
                Join.step(Join.Kind.SEMI, old.schema(), keys.schema(), pairs, List.of(tableKeys, changeKeys), null),
                -1,
                new Steps.OwnSource("table", old),
                changed);
        addDeletes(tasks, null, matched);
        return winners;
    }

    /**
     * Plans a {@code replace-where}, and returns the filter that finds conflicts. A file whose partition shows that all its rows match is
     * dropped without being read.
     */
    private Expression planReplacing(ReplacedRows replaced) throws IOException {
        IcebergFilter filter = IcebergFilter.of(replaced.condition(), layout.columns(), table.schema());
        IcebergFiles files = new IcebergFiles(table, layout.schema(), home);
        List<String> used = replaced.condition().slots().stream()
                .mapToObj(slot -> change.schema().field(slot).name())
                .toList();
        List<FileScanTask> mixed = new ArrayList<>();
        for (FileScanTask task : IcebergScan.tasksOf(table, base, filter.expression(), false)) {
            Map<String, @Nullable Object> partition = files.constantsOf(task.file());
            if (partition.keySet().containsAll(used)) {
                if (replaced.matches(
                        change.schema().names().stream().map(partition::get).toArray())) {
                    dropped.add(task.file().location());
                }
            } else if (filter.isExact() && task.residual().op() == Expression.Operation.TRUE) {
                dropped.add(task.file().location());
            } else {
                mixed.add(task);
            }
        }
        if (!mixed.isEmpty()) {
            requirePositionDeletes("replace part of a file of");
            addDeletes(mixed, replaced, new Steps.OwnSource("table", sourceOf(mixed)));
        }
        return filter.expression();
    }

    private void requirePositionDeletes(String doing) {
        if (exists && TableUtil.formatVersion(table) != 2) {
            throw new UserException("cannot " + doing + " a table of format version " + TableUtil.formatVersion(table)
                    + ". Weir writes the deletes of version 2 only.");
        }
    }

    /** The table's rows in the columns that are written, each with its file and its position. */
    private StagePlan sourceOf(List<FileScanTask> tasks) throws IOException {
        IcebergFiles files = new IcebergFiles(table, layout.schema(), home);
        List<TableFile> read = new ArrayList<>();
        for (FileScanTask task : tasks) {
            read.add(files.describe(task.file(), task.deletes()));
        }
        List<TableColumn> columns = Stream.concat(
                        IcebergTypes.columnsOf(layout.schema(), table).stream(),
                        Stream.of(TableColumn.FILE, TableColumn.POSITION))
                .toList();
        return new TableSource(new TableScan(columns, read, context.zone(), "")).plan();
    }

    private void addDeletes(List<FileScanTask> tasks, @Nullable ReplacedRows only, Steps.Feed rows) {
        FieldFlow flow = new FieldFlow()
                .neverRejects()
                .reads(0, List.of(TableColumn.FILE.name(), TableColumn.POSITION.name()))
                .reads(0, only == null ? List.of() : Nodes.fields(only.condition(), change.schema()));
        PositionSink sink = new PositionSink(
                layout, tasks.stream().map(task -> task.file().location()).toList(), only);
        add("deletes", new StagePlan(sink, Schema.EMPTY, flow, List.of(), Set.of()), -1, rows);
    }
}
