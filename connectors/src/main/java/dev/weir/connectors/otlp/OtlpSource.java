package dev.weir.connectors.otlp;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.event.Log;
import dev.weir.api.event.Span;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.json.JsonDocuments;
import dev.weir.connectors.text.FramedReader;
import dev.weir.connectors.text.TextFiles;
import dev.weir.connectors.text.TextSource;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads each {@link Span} and {@link Log} in OTLP/JSON documents as a record. The schema has the fields of the kinds that occur. */
public final class OtlpSource extends TextSource {
    private static final long serialVersionUID = 1;

    private final Kinds kinds;
    private final Schema schema;

    /** @param complete whether the sample was the whole input */
    private record Kinds(EnumSet<Signal> signals, boolean complete) implements Serializable {}

    private OtlpSource(List<InputFile> inputs, TextFiles text, Kinds kinds) {
        super(inputs, text);
        this.kinds = kinds;
        Schema all = Signal.schemaOf(kinds.signals().isEmpty() ? EnumSet.allOf(Signal.class) : kinds.signals());
        this.schema = new Schema(all.fields(), kinds.complete() ? Schema.Extent.CLOSED : Schema.Extent.OPEN);
    }

    public static StagePlan plan(List<InputFile> inputs, TextFiles text, SourceContext context) throws IOException {
        EnumSet<Signal> seen = EnumSet.noneOf(Signal.class);
        OtlpSource blank = new OtlpSource(inputs, text, new Kinds(seen, false));
        Kinds kinds = context.learned().isPresent()
                ? (Kinds) context.learned().get()
                : new Kinds(
                        seen,
                        sample(
                                inputs,
                                split -> blank
                                .new Reader(split, EventMetadata.at(Instant.EPOCH), seen, context.configuration())));
        OtlpSource source = new OtlpSource(inputs, text, kinds);
        return StagePlan.of(source, source.schema, new FieldFlow());
    }

    @Override
    public Map<String, String> details() {
        return Map.of("format", "otlp");
    }

    @Override
    public boolean isSampled() {
        return !kinds.complete();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        return super.splits(Long.MAX_VALUE, configuration);
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        return new Reader((FileSplit) split, task.metadata(), EnumSet.copyOf(kinds.signals()), configuration);
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        EnumSet<Signal> all = EnumSet.copyOf(kinds.signals());
        findings.forEach(finding -> all.addAll(((Kinds) finding).signals()));
        return all.equals(kinds.signals())
                ? Optional.empty()
                : Optional.of(new Revision(new Kinds(all, false), "later documents hold another kind of event", false));
    }

    private final class Reader extends FramedReader {
        private final EventMetadata usual;
        private final EnumSet<Signal> seen;
        private int index;

        /** @param seen the kinds of event seen so far, which this reader adds to */
        Reader(FileSplit split, EventMetadata usual, EnumSet<Signal> seen, Configuration configuration)
                throws IOException {
            super(new JsonDocuments(text().open(split.file(), 0, configuration)), split);
            this.usual = usual;
            this.seen = seen;
        }

        @Override
        protected void readRecord(Output output) throws IOException {
            List<Signal.Item> items = new ArrayList<>();
            index = 0;
            try {
                framing.requireText();
                ((JsonDocuments) framing).requireWellFormed();
                items.addAll(Signal.items(new Message(JsonValues.parse(framing.text()))));
            } catch (BadRecordException e) {
                if (output.wantsRecords()) {
                    output.reject(e, framing.raw());
                }
            }
            for (Signal.Item item : items) {
                seen.add(item.signal());
                if (!seen.equals(kinds.signals())) {
                    output.guessFailed();
                } else if (output.wantsRecords()) {
                    emit(item, output);
                }
                index++;
            }
        }

        private void emit(Signal.Item item, Output output) throws IOException {
            @Nullable Object[] slots;
            try {
                slots = item.slots(schema);
            } catch (BadRecordException e) {
                output.reject(e, JsonWriter.toText(item.own().members()));
                return;
            }
            output.emit(new Event(
                    schema.shape(),
                    slots,
                    new EventMetadata(item.signal().eventType(), usual.timeReceived(), usual.attributes())));
        }

        /** Returns the document's offset plus the event's index. This is unique, since a document has more bytes than events. */
        @Override
        public long offset() {
            return super.offset() + index;
        }

        @Override
        public Serializable finding() {
            return new Kinds(seen, false);
        }
    }
}
