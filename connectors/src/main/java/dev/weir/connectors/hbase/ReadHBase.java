package dev.weir.connectors.hbase;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.Casts;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Connection;

/** The {@code read-hbase} stage. */
public final class ReadHBase implements Connector<ReadHBase.Config>, Connects {
    @Stage(
            type = "read-hbase",
            inputs = Stage.Inputs.NONE,
            doc =
                    "Reads the newest cells of an HBase table, with a task for each region. An absent cell is null, and empty text stays empty.",
            example = """
                    table: users
                    key: id
                    columns: {name: "d:name", age: "d:age"}
                    schema: {age: int}""")
    public record Config(
            @Property(HBaseLayout.TABLE) String table,

            @Property(value = ZooKeeperQuorum.OF_STAGE, reach = Property.Reach.ANYTHING)
            Optional<String> zookeeper,

            @Property(value = "The field that gets the row's key.", fallback = "key")
            String key,

            @Property(value = "Each other field and its column, as `family:qualifier`.", mayBeEmpty = true)
            Map<String, Name> columns,

            @Property(
                    value = "The fields' types; the others are text. A row with a cell that does not fit is rejected.",
                    mayBeEmpty = true)
            Map<String, Type> schema,

            @Property(value = HBaseLayout.ENCODING, fallback = "text")
            Encoding encoding,

            @Property("The first key to read. Keys are in the order of their bytes.")
            Optional<String> start,

            @Property("The key before which to stop.") Optional<String> stop) {}

    @Override
    public Dataset dataset(Config config, SourceContext context) {
        return HBaseLayout.describe(
                new ZooKeeperQuorum(config.zookeeper().orElse("")), config.table(), Map.of(), context.configuration());
    }

    @Override
    public boolean sharesWithReader(String property) {
        return true;
    }

    @Override
    public ConnectionType<?> connectionType() {
        return ZooKeeperQuorum.CONNECTION;
    }

    @Override
    public StagePlan plan(Config config, StageContext context) throws IOException {
        Map<String, Type> types = new LinkedHashMap<>(Map.of(config.key(), Type.STRING));
        Map<Integer, HBaseLayout.Column> columns = new TreeMap<>();
        config.columns().forEach((field, column) -> {
            columns.put(types.size(), HBaseLayout.Column.parse(column, context));
            if (types.put(field, Type.STRING) != null) {
                context.error(column.location(), "has \"" + field + "\" as its key and as a column.");
            }
        });
        config.schema().forEach((field, type) -> {
            if (types.replace(field, type) == null) {
                context.error(
                        context.locate("schema"),
                        "declares \"" + field + "\", which is neither its key nor a column."
                                + Suggestions.hint(field, types.keySet()));
            }
        });
        HBaseLayout layout = new HBaseLayout(
                new ZooKeeperQuorum(config.zookeeper().orElse("")),
                config.table(),
                Schema.of(types),
                0,
                columns,
                config.encoding(),
                context.zone());
        try (Connection connection = layout.connect(((SourceContext) context).configuration())) {
            layout.requireTable(connection);
        }
        return StagePlan.of(
                new HBaseSource(layout, bound(config.start(), layout), bound(config.stop(), layout)),
                layout.fields(),
                new FieldFlow());
    }

    /** Encodes a start or stop key, or returns an empty array if none is given. With text keys a bound may be any prefix of a key. */
    private static byte[] bound(Optional<String> given, HBaseLayout layout) {
        Type type = layout.encoding() == Encoding.TEXT
                        && !layout.fields().field(0).type().is(Type.Kind.BYTES)
                ? Type.STRING
                : layout.fields().field(0).type();
        return given.map(text -> layout.encoding()
                        .encode(requireNonNull(Casts.EXACT.cast(Text.of(text), type, layout.zone())), type))
                .orElse(new byte[0]);
    }
}
