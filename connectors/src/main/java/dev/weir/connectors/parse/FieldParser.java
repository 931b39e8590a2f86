package dev.weir.connectors.parse;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Shape;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransformation;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The base of a stage that parses one field's text into more fields. It copies a batch's texts into a {@link ByteWindow} for the scanners.
 */
public abstract class FieldParser implements BatchTransformation {
    private final FieldRef field;
    private final Shape shape;
    private final int[] slots;

    /** @param added the names of the new fields, all of which the output has */
    protected FieldParser(FieldRef field, Schema output, List<String> added) {
        this.field = field;
        this.shape = output.shape();
        this.slots = added.stream().mapToInt(output::indexOf).toArray();
    }

    /** Starts a batch of {@code size} rows, whose texts the window holds. */
    protected void begin(ByteWindow window, int size) {}

    /**
     * Parses the field of one row. The rows of a batch come in order.
     *
     * @param window holds the content from {@code start} to {@code end} if it is text; otherwise that range is empty
     * @throws BadRecordException to reject the row
     */
    protected abstract void parse(int row, @Nullable Object content, ByteWindow window, int start, int end)
            throws IOException;

    /** Returns the columns of the new fields for the parsed rows, or null if a type guess has failed and the rows must be dropped. */
    protected abstract Vector @Nullable [] take(int size);

    @Override
    public final void transform(Batch input, BatchEmitter emitter) throws IOException {
        for (Batch rest = input; rest.count() > 0; ) {
            rest = parseFirstRows(rest, emitter);
        }
    }

    /** Parses and emits as many rows as fit in memory at once, and returns the remaining rows. */
    private Batch parseFirstRows(Batch input, BatchEmitter emitter) throws IOException {
        RowErrors errors = new RowErrors(input);
        int[] rows = input.selection().rows();
        List<@Nullable Object> contents = new ArrayList<>();
        List<Text> texts = new ArrayList<>();
        for (long bytes = 0; texts.size() < input.count() && bytes < Batch.MOST_BYTES; ) {
            Object content = content(input, rows[texts.size()], errors);
            Text text = content instanceof Text given ? given : Text.EMPTY;
            contents.add(content);
            texts.add(text);
            bytes += text.length();
        }
        ByteWindow window = ByteWindow.of(texts);
        begin(window, input.size());
        for (int i = 0, start = 0; i < texts.size(); i++) {
            int end = start + texts.get(i).length();
            try {
                if (!errors.has(rows[i])) {
                    parse(rows[i], contents.get(i), window, start, end);
                }
            } catch (BadRecordException e) {
                errors.add(rows[i], e);
            } catch (UserException e) {
                errors.add(rows[i], e);
            }
            start = end + 1;
        }
        Batch parsed = input.select(new Selection(rows, texts.size()));
        errors.emit(input, output(parsed), emitter);
        return input.select(input.selection().between(rows[texts.size() - 1] + 1, input.size()));
    }

    private @Nullable Object content(Batch input, int row, RowErrors errors) {
        try {
            return field.slot() < 0
                    ? null
                    : field.path().within(input.column(field.slot()).value(row));
        } catch (BadRecordException e) {
            errors.add(row, e);
            return null;
        }
    }

    private Batch output(Batch input) {
        @Nullable Vector[] columns = input.columns(shape.size());
        Vector[] added = take(input.size());
        for (int i = 0; added != null && i < slots.length; i++) {
            columns[slots[i]] = added[i];
        }
        return input.with(shape, columns).select(added == null ? Selection.NONE : input.selection());
    }
}
