package dev.weir.connectors.hbase;

import dev.weir.api.event.FieldRef;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The {@code write-hbase} stage. */
public final class WriteHBase implements Connector<WriteHBase.Config>, Connects {
    @Stage(
            type = "write-hbase",
            doc =
                    "Puts each record into a row of an HBase table, and deletes the cells of its null fields. HBase cannot take a write back, so the driver writes once the run's other outputs are published. Of records with one key, the last wins.",
            example = """
                    table: users
                    key: id
                    family: d""")
    public record Config(
            @Property(HBaseLayout.TABLE) String table,

            @Property(value = ZooKeeperQuorum.OF_STAGE, reach = Property.Reach.ANYTHING)
            Optional<String> zookeeper,

            @Property("The field that is the row's key.") Name key,

            @Property("The family of the fields that `columns` leaves out, whose qualifiers are their names.")
            Optional<String> family,

            @Property(value = "Some or all fields and their columns, as `family:qualifier`.", mayBeEmpty = true)
            Map<Name, Name> columns,

            @Property(value = HBaseLayout.ENCODING, fallback = "text")
            Encoding encoding) {}

    @Override
    public Dataset dataset(Config config, SourceContext context) {
        HBaseLayout layout = layout(config, context);
        Map<String, String> columns = new LinkedHashMap<>();
        layout.columns()
                .forEach((slot, column) -> columns.put(
                        SourceDefinition.literal(layout.fields().field(slot).name()),
                        SourceDefinition.literal(column.toString())));
        return HBaseLayout.describe(
                new ZooKeeperQuorum(config.zookeeper().orElse("")),
                config.table(),
                Map.of(
                        "key",
                                SourceDefinition.literal(
                                        layout.key() < 0
                                                ? ""
                                                : layout.fields()
                                                        .field(layout.key())
                                                        .name()),
                        "columns", columns,
                        "schema", SourceDefinition.declaration(layout.fields().fields())),
                context.configuration());
    }

    @Override
    public boolean sharesWithReader(String property) {
        return List.of("table", "zookeeper", "encoding").contains(property);
    }

    @Override
    public ConnectionType<?> connectionType() {
        return ZooKeeperQuorum.CONNECTION;
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        return StagePlan.sink(new HBaseSink(layout(config, context)), context.input());
    }

    private static HBaseLayout layout(Config config, StageContext context) {
        Schema input = context.input();
        FieldRef key = context.field(input, config.key());
        Map<Integer, HBaseLayout.Column> columns = new TreeMap<>();
        config.columns()
                .forEach((name, column) ->
                        columns.put(context.field(input, name).slot(), HBaseLayout.Column.parse(column, context)));
        columns.remove(-1);
        for (int slot = 0; slot < input.size(); slot++) {
            String name = input.field(slot).name();
            if (slot != key.slot() && !columns.containsKey(slot)) {
                if (config.family().isEmpty()) {
                    context.error(
                            context.locate("columns"), "has no column for \"" + name + "\". Add one, or set `family`.");
                }
                columns.put(slot, new HBaseLayout.Column(config.family().orElse(""), name));
            }
        }
        if (!key.path().isTopLevel()
                || columns.containsKey(key.slot())
                || (columns.isEmpty() && key.slot() >= 0)
                || Set.copyOf(columns.values()).size() < columns.size()) {
            context.error(
                    config.key().location(),
                    "needs a top-level field as its key, and other fields, each with a column of its own.");
        }
        return new HBaseLayout(
                new ZooKeeperQuorum(config.zookeeper().orElse("")),
                config.table(),
                input,
                key.slot(),
                columns,
                config.encoding(),
                context.zone());
    }
}
