package dev.weir.connectors.avro;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.parse.MessageFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.SchemaCompatibility;

/**
 * Avro messages with Confluent's header: a zero byte, then the four-byte id of their schema in a registry. Each message is resolved to one
 * reader schema by Avro's rules, so that all records have the same fields.
 *
 * @param wanted the reader schema
 * @param keepsAllFields whether to reject a message that has a field which the reader schema lacks
 */
public record RegistryMessages(SchemaRegistry registry, AvroMessages wanted, boolean keepsAllFields)
        implements MessageFormat {
    private static final int HEADER_BYTES = 5;
    private static final int MOST_SCHEMAS = 10_000;

    /** @param definition the reader schema. If it is empty, the newest schema registered for the topic's values is used */
    public static RegistryMessages of(
            SchemaRegistry registry, String topic, Optional<String> definition, boolean keepsAllFields)
            throws IOException {
        return new RegistryMessages(
                registry,
                AvroMessages.of(
                        definition.isPresent()
                                ? definition.get()
                                : registry.latest(topic + "-value").toString()),
                keepsAllFields);
    }

    @Override
    public Schema schema() {
        return wanted.schema();
    }

    @Override
    public Decoder open() {
        org.apache.avro.Schema expected = new org.apache.avro.Schema.Parser().parse(wanted.definition());
        Map<Integer, Decoder> decoders = new HashMap<>();
        return (message, records) -> {
            if (message.length < HEADER_BYTES || message[0] != 0) {
                throw new BadRecordException("avro", "the message does not start with the header of a schema registry");
            }
            int id = ByteBuffer.wrap(message).getInt(1);
            Decoder decoder = decoders.get(id);
            if (decoder == null) {
                decoder = decoderFor(id, expected);
                if (decoders.size() < MOST_SCHEMAS) {
                    decoders.put(id, decoder);
                }
            }
            decoder.decode(message, records);
        };
    }

    private Decoder decoderFor(int id, org.apache.avro.Schema expected) throws IOException {
        Optional<org.apache.avro.Schema> written = registry.find(id);
        String fault = written.isEmpty()
                ? "is not in the registry"
                : SchemaCompatibility.checkReaderWriterCompatibility(expected, written.get())
                        .getResult()
                        .getIncompatibilities()
                        .stream()
                        .filter(found ->
                                found.getType() != SchemaCompatibility.SchemaIncompatibilityType.MISSING_UNION_BRANCH
                                        && found.getType()
                                                != SchemaCompatibility.SchemaIncompatibilityType.MISSING_ENUM_SYMBOLS)
                        .map(found -> "cannot be read with this stage's, at " + found.getLocation())
                        .findFirst()
                        .orElseGet(() -> loss(written.get(), expected, "", new HashSet<>()));
        if (!fault.isEmpty()) {
            return (message, records) -> {
                throw new BadRecordException("avro", "the message's schema, number " + id + ", " + fault);
            };
        }
        return AvroMessages.decoder(written.orElseThrow(), expected, HEADER_BYTES);
    }

    /**
     * Describes the first thing that Avro's schema resolution would silently drop or change, such as a field, a decimal's scale or a
     * timestamp's unit. Returns an empty string if nothing would be lost.
     *
     * @param seen the record fields already compared, since a record may contain itself
     */
    private String loss(
            org.apache.avro.Schema written, org.apache.avro.Schema expected, String path, Set<String> seen) {
        Stream<String> losses;
        if (written.isUnion() || expected.isUnion()) {
            losses = branches(written)
                    .flatMap(from -> branches(expected)
                            .filter(to -> to.getName().equals(from.getName()))
                            .findFirst()
                            .or(() -> branches(expected)
                                    .filter(to -> !to.isNullable() && !from.isNullable())
                                    .findFirst())
                            .stream()
                            .map(to -> loss(from, to, path, seen)));
        } else if (!meaning(written).equals(meaning(expected))) {
            return "has another logical type for \"" + path + "\" than this stage's";
        } else if (written.getType() != expected.getType()) {
            return "";
        } else {
            losses = switch (written.getType()) {
                case ARRAY -> Stream.of(loss(written.getElementType(), expected.getElementType(), path, seen));
                case MAP -> Stream.of(loss(written.getValueType(), expected.getValueType(), path, seen));
                case RECORD ->
                    written.getFields().stream()
                            .filter(field -> seen.add(written.getFullName() + "." + field.name()))
                            .map(field -> loss(
                                    field, expected, path.isEmpty() ? field.name() : path + "." + field.name(), seen));
                default -> Stream.empty();
            };
        }
        return losses.filter(loss -> !loss.isEmpty()).findFirst().orElse("");
    }

    private String loss(
            org.apache.avro.Schema.Field written, org.apache.avro.Schema record, String path, Set<String> seen) {
        return record.getFields().stream()
                .filter(field ->
                        field.name().equals(written.name()) || field.aliases().contains(written.name()))
                .findFirst()
                .map(field -> loss(written.schema(), field.schema(), path, seen))
                .orElse(
                        keepsAllFields
                                ? "has the field \"" + path
                                        + "\", which this stage's lacks. To drop such fields, set `undeclared: ignore`"
                                : "");
    }

    private static Stream<org.apache.avro.Schema> branches(org.apache.avro.Schema schema) {
        return schema.isUnion() ? schema.getTypes().stream() : Stream.of(schema);
    }

    private static String meaning(org.apache.avro.Schema schema) {
        return AvroDecoding.logical(schema) + " " + requireNonNullElse(schema.getObjectProp("scale"), 0);
    }
}
