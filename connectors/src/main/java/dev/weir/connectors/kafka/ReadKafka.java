package dev.weir.connectors.kafka;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.io.Streaming;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.avro.AvroMessages;
import dev.weir.connectors.avro.RegistryMessages;
import dev.weir.connectors.avro.SchemaRegistry;
import dev.weir.connectors.csv.CsvDialect;
import dev.weir.connectors.csv.CsvMessages;
import dev.weir.connectors.json.JsonMessages;
import dev.weir.connectors.otlp.OtlpMessages;
import dev.weir.connectors.parse.MessageFormat;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;

/** The {@code read-kafka} stage. */
public final class ReadKafka implements Connector<ReadKafka.Config>, Connects {
    public static final String STATE =
            "The folder for its offsets, and for what later stages carry from batch to batch. It is published with the outputs.";
    public static final String START = "Where the first batch starts.";
    public static final String MOST = "About how many messages a batch has at most.";
    public static final String USUAL_MOST = "10000000";
    public static final String ENVELOPE =
            "A new field for each message's `key`, `partition`, `offset`, `time` and `headers`. The earlier values of a repeated header are `NAME#1`, `NAME#2` and so on.";
    private static final int SAMPLED = 100;

    @Stage(
            type = "read-kafka",
            inputs = Stage.Inputs.NONE,
            doc =
                    "Reads a topic's committed messages. With a `state` it is a stream, and each run or batch reads what is new. Without, it reads all that the topic has.",
            example = """
            servers: kafka:9092
            topic: clicks
            schema: {page: string, at: timestamptz}
            state: state/clicks""")
    public record Config(
            @Property(value = Brokers.SERVERS, reach = Property.Reach.ANYTHING)
            String servers,

            @Property(Brokers.USER) Optional<String> user,

            @Property(value = Brokers.PASSWORD, secret = true)
            Optional<String> password,

            @Property(value = Brokers.PROPERTIES, mayBeEmpty = true, reach = Property.Reach.ANYTHING)
            Map<String, String> properties,

            @Property("The topic.") String topic,

            @Property(value = "How a message spells its records.", fallback = "json")
            Format format,

            @Property(
                    value = "JSON and CSV: every field and its type, for CSV in the order of the cells.",
                    mayBeEmpty = true)
            Map<String, Type> schema,

            @Property("CSV: the character or characters between cells, if not a comma or, for TSV, a tab.")
            Optional<String> delimiter,

            @Property(
                    "CSV: the character, such as a backslash, that makes a quote, a delimiter or itself part of a cell.")
            Optional<String> escape,

            @Property(
                    value = "JSON, and Avro with a registry: what a field that the schema lacks does to its record.",
                    fallback = "reject")
            Undeclared undeclared,

            @Property(
                    "Avro: the schema that the messages were written with, as JSON. With a `registry`, the one to read them with; by default the newest of the subject `TOPIC-value`.")
            Optional<String> avroSchema,

            @Property(value = Brokers.REGISTRY, reach = Property.Reach.ANYTHING)
            Optional<String> registry,

            @Property(value = Brokers.REGISTRY_LOGIN, secret = true)
            Optional<String> registryLogin,

            @Property(ENVELOPE) Optional<String> envelope,

            @Property(value = STATE, reach = Property.Reach.FILES)
            Optional<String> state,

            @Property(value = START, fallback = "earliest") Start start,
            @Property(value = MOST, fallback = USUAL_MOST) long maxMessages) {
        Brokers brokers() {
            return new Brokers(new Brokers.Named(servers, user, password, properties));
        }
    }

    /** The format of the records in a message. */
    public enum Format {
        JSON,
        JSONL,
        CSV,
        TSV,
        TEXT,
        AVRO,
        OTLP,
        BYTES
    }

    /** What to do with a record that has a field which the schema lacks. */
    public enum Undeclared {
        REJECT,
        IGNORE
    }

    /** Where the first batch starts. */
    public enum Start {
        EARLIEST,
        LATEST
    }

    @Override
    public Dataset dataset(Config config, SourceContext context) {
        return config.brokers()
                .describe(
                        config.topic(),
                        Map.of("format", config.format().name().toLowerCase(Locale.ROOT)),
                        Optional.of(new SourceDefinition("read-kafka", Map.of())));
    }

    /** Excludes one reader's own settings, such as its state, since a dataset is the whole topic. */
    @Override
    public boolean sharesWithReader(String property) {
        return !List.of("state", "start", "max-messages", "properties").contains(property);
    }

    @Override
    public ConnectionType<?> connectionType() {
        return Brokers.CONNECTION;
    }

    @Override
    public StagePlan plan(Config config, StageContext stage) throws IOException {
        SourceContext context = (SourceContext) stage;
        if (config.maxMessages() == 0 || (config.state().isEmpty() && config.start() == Start.LATEST)) {
            throw new UserException(
                    "would read nothing. It needs a `max-messages` above 0, and for `start: latest` a `state`.");
        }
        MessageFormat format = format(config, context);
        Schema schema = format.schema();
        if (config.envelope().filter(name -> format.schema().find(name) >= 0).isPresent()) {
            throw new UserException(
                    "has a field called \"" + config.envelope().get() + "\" already. Give the envelope another name.");
        } else if (config.envelope().isPresent()) {
            schema = schema.with(new Field(config.envelope().get(), PartitionReader.ENVELOPE));
        }
        KafkaSource.Topic topic = new KafkaSource.Topic(config.brokers(), config.topic(), format, schema);
        return StagePlan.of(
                config.state().isPresent() ? stream(topic, config, context) : whole(topic), schema, new FieldFlow());
    }

    private static KafkaSource whole(KafkaSource.Topic topic) throws IOException {
        RetainedOffsets retained = RetainedOffsets.of(topic.name(), topic.brokers());
        return new KafkaSource(topic, Range.between(retained.first(), retained.end()));
    }

    private static KafkaStream stream(KafkaSource.Topic topic, Config config, SourceContext context)
            throws IOException {
        String folder = config.state().orElseThrow();
        Path file = FileSystems.qualify(folder + "/" + Streaming.MARK, context.configuration());
        context.willList(file);
        String before = FileSystems.readSmall(file, context.configuration());
        // Fetch the topic's offsets after reading the mark, so that the mark cannot be ahead of them.
        RetainedOffsets retained = RetainedOffsets.of(topic.name(), topic.brokers());
        Offsets start = before.isEmpty()
                        && !FileSystems.of(file, context.configuration()).exists(file)
                ? config.start() == Start.EARLIEST ? retained.first() : retained.end()
                : retained.resume(Offsets.parse(before, FileSystems.show(file)), FileSystems.show(file));
        return new KafkaStream(
                topic,
                new KafkaStream.Batch(
                        folder,
                        before,
                        start,
                        retained.batchFrom(start, config.maxMessages()),
                        Range.between(retained.first(), start)));
    }

    private static MessageFormat format(Config config, SourceContext context) throws IOException {
        Schema declared = Schema.of(config.schema());
        boolean declares =
                List.of(Format.JSON, Format.JSONL, Format.CSV, Format.TSV).contains(config.format());
        if (declares && declared.size() == 0) {
            throw new UserException("needs a `schema`, so that every batch has the same fields." + suggestion(config));
        } else if (config.format() == Format.AVRO
                ? config.avroSchema().isEmpty() && config.registry().isEmpty()
                : config.avroSchema().isPresent()) {
            throw new UserException("needs `format: avro` and an `avro-schema` or a `registry` together.");
        } else if ((config.delimiter().isPresent() || config.escape().isPresent())
                && config.format() != Format.CSV
                && config.format() != Format.TSV) {
            throw new UserException("needs `format: csv` or `format: tsv` for a `delimiter` or an `escape`.");
        }
        MessageFormat format = switch (config.format()) {
            case JSON, JSONL -> new JsonMessages(declared, config.undeclared() == Undeclared.REJECT, context.zone());
            case CSV, TSV ->
                new CsvMessages(
                        declared,
                        CsvDialect.of(
                                config.delimiter().or(() -> Optional.of(config.format() == Format.CSV ? "," : "\t")),
                                config.escape(),
                                context),
                        context.zone());
            case TEXT -> MessageFormat.Whole.TEXT;
            case BYTES -> MessageFormat.Whole.BYTES;
            case AVRO ->
                config.registry().isEmpty()
                        ? AvroMessages.of(config.avroSchema().orElseThrow())
                        : RegistryMessages.of(
                                new SchemaRegistry(
                                        config.registry().get(),
                                        config.registryLogin().orElse("")),
                                config.topic(),
                                config.avroSchema(),
                                config.undeclared() == Undeclared.REJECT);
            case OTLP -> new OtlpMessages();
        };
        if (!format.schema().fields().containsAll(declared.fields())) {
            throw new UserException(
                    "has a `schema` that its format does not give. The fields are " + format.schema() + ".");
        }
        return format;
    }

    private static String suggestion(Config config) throws IOException {
        List<byte[]> messages = new ArrayList<>();
        KafkaSource.Topic raw = new KafkaSource.Topic(
                config.brokers(), config.topic(), MessageFormat.Whole.BYTES, MessageFormat.Whole.BYTES.schema());
        RetainedOffsets retained = RetainedOffsets.of(raw.name(), raw.brokers());
        for (Range range : Range.between(retained.first(), retained.end()).stream()
                .limit(3)
                .toList()) {
            messages.addAll(PartitionReader.values(
                    raw, new Range(range.partition(), Math.max(range.start(), range.end() - SAMPLED), range.end())));
        }
        List<Field> fields = JsonMessages.guess(messages);
        return fields.isEmpty()
                ? ""
                : fields.stream()
                        .map(field -> JsonWriter.toText(Text.of(field.name())) + ": "
                                + JsonWriter.toText(Text.of(field.type().toString())))
                        .map(entry -> entry.replaceAll("\"(\\w+)\"", "$1"))
                        .collect(Collectors.joining(", ", " The latest messages have {", "}"));
    }
}
