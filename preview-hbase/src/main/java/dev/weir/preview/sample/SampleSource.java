package dev.weir.preview.sample;

import dev.weir.api.BadRecordException;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.codec.ValueCodec;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Gives a sample's records to one task, in place of the source that they were read from. */
public final class SampleSource implements Source {
    private static final long serialVersionUID = 1;

    /**
     * The default metadata that {@link RowCodec} is given. Few events have it, so their metadata is encoded in full, and the writer and the
     * reader need not agree on a run's metadata.
     */
    private static final EventMetadata USUAL = EventMetadata.at(Instant.EPOCH);

    private final Schema schema;
    private final transient Encoded encoded;
    private final transient @Nullable Source original;

    private record Encoded(byte[] entries) implements Split {
        @Override
        public long bytes() {
            return entries.length;
        }
    }

    /** @param original the real source, which turns an offset into a line number for messages, or null if it is not available */
    public SampleSource(Sample sample, @Nullable Source original) {
        this.schema = sample.schema();
        this.original = original;
        RowCodec rows = rows(schema);
        ByteWriter out = new ByteWriter();
        for (Sample.Entry entry : sample.entries()) {
            ValueCodec.write(Text.of(entry.file()), out);
            out.writeSigned(entry.offset());
            if (entry instanceof Sample.Rejected rejected) {
                ValueCodec.write(
                        List.of(Text.of(rejected.code()), Text.lenient(rejected.message()), rejected.raw()), out);
            } else {
                ValueCodec.write(null, out);
                rows.write(((Sample.Read) entry).event(), out);
            }
        }
        this.encoded = new Encoded(out.toByteArray());
    }

    static RowCodec rows(Schema schema) {
        return RowCodec.ofAll(schema, USUAL);
    }

    @Override
    public long bytes() {
        return encoded.bytes();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) {
        return List.of(encoded);
    }

    @Override
    public String describe(String file, long offset, Configuration configuration) throws IOException {
        return original == null ? file + " at byte " + offset : original.describe(file, offset, configuration);
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) {
        return new Reader(ByteReader.of(((Encoded) split).entries()));
    }

    private final class Reader implements SplitReader {
        private final RowCodec rows = rows(schema);
        private final ByteReader in;
        private String file = "";
        private long offset;

        Reader(ByteReader in) {
            this.in = in;
        }

        /** Reads one record at a time, so that a preview of slow stages stops soon after it is told to. */
        @Override
        public boolean read(Output output) throws IOException {
            if (in.remaining() == 0 || !output.wantsRecords()) {
                return false;
            }
            file = String.valueOf(ValueCodec.read(in));
            offset = in.readSigned();
            if (ValueCodec.read(in) instanceof List<?> reject) {
                output.reject(
                        new BadRecordException(
                                reject.get(0).toString(), reject.get(1).toString()),
                        (Text) reject.get(2));
            } else {
                output.emit(rows.read(in, schema.shape()));
            }
            return true;
        }

        @Override
        public long bytesRead() {
            return in.position();
        }

        @Override
        public String file() {
            return file;
        }

        @Override
        public long offset() {
            return offset;
        }

        @Override
        public Serializable finding() {
            return true;
        }

        @Override
        public void close() {}
    }
}
