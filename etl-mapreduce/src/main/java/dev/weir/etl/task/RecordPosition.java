package dev.weir.etl.task;

import dev.weir.api.io.SplitReader;
import dev.weir.values.batch.Batch;

/** The position in the input of the record that a stage is processing. */
interface RecordPosition {
    /** The position of a record that does not come from a reader, as after a shuffle. */
    RecordPosition NONE = new Row("", 0);

    /** Returns the record's file, or an empty string if it is not known. */
    String file();

    long offset();

    /** A fixed position. */
    record Row(String file, long offset) implements RecordPosition {}

    static RecordPosition of(Batch batch, int row) {
        return batch.origins().file().isEmpty()
                ? NONE
                : new Row(batch.origins().file(), batch.origins().offset(row));
    }

    /** Returns a live view of the reader's current position. */
    static RecordPosition of(SplitReader reader) {
        return new RecordPosition() {
            @Override
            public String file() {
                return reader.file();
            }

            @Override
            public long offset() {
                return reader.offset();
            }
        };
    }
}
