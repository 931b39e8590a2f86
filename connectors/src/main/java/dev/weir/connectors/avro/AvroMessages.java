package dev.weir.connectors.avro;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.parse.MessageFormat;
import dev.weir.connectors.typed.Calendars;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Messages that each hold one record in Avro's binary encoding, with no header.
 *
 * @param definition the writer's schema, as JSON
 */
public record AvroMessages(String definition, Schema schema) implements MessageFormat {
    /** @throws UserException if the definition is not the Avro schema of a record */
    public static AvroMessages of(String definition) {
        try {
            Type type = AvroDecoding.type(new org.apache.avro.Schema.Parser().parse(definition), Set.of());
            if (!type.is(Type.Kind.RECORD)) {
                throw new UserException("needs the schema of a record as its avro-schema.");
            }
            return new AvroMessages(definition, type.members());
        } catch (AvroRuntimeException e) {
            throw new UserException(
                    "cannot read its avro-schema: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    e);
        }
    }

    @Override
    public Decoder open() {
        org.apache.avro.Schema written = new org.apache.avro.Schema.Parser().parse(definition);
        return decoder(written, written, 0);
    }

    /** @param skipped how many bytes come before the record */
    static Decoder decoder(org.apache.avro.Schema written, org.apache.avro.Schema expected, int skipped) {
        GenericDatumReader<Object> reader = AvroDecoding.reader();
        reader.setSchema(written);
        reader.setExpected(expected);
        return (message, records) -> records.add(
                ((Map<?, ?>) requireNonNull(
                                AvroDecoding.value(read(reader, message, skipped), expected, Calendars.PROLEPTIC)))
                        .values()
                        .toArray(),
                EventMetadata.PLAIN);
    }

    private static Object read(GenericDatumReader<Object> reader, byte[] message, int skipped) {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(message, skipped, message.length - skipped, null);
        try {
            Object datum = reader.read(null, in);
            if (in.isEnd()) {
                return datum;
            }
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            // Decoding bytes that are not Avro can yield any length, even one that no heap could hold. The message is
            // rejected below.
        }
        throw new BadRecordException(
                "avro",
                "the message is not one record of the avro-schema"
                        + (skipped == 0 && message.length > 0 && message[0] == 0
                                ? ". If it has Confluent's header, set `registry`"
                                : ""));
    }
}
