package dev.weir.etl.task;

import dev.weir.api.batch.Batch;
import dev.weir.api.io.SplitReader;

/** Where the record that a stage has in hand was read. */
interface RecordPosition {
    /** For a record that comes from no reader, as after a shuffle. */
    RecordPosition NONE = new Row("", 0);

    /** Empty if it is not known. */
    String file();

    long offset();

    /** A place that stays as it is. */
    record Row(String file, long offset) implements RecordPosition {}

    static RecordPosition of(Batch batch, int row) {
        return batch.origins().file().isEmpty()
                ? NONE
                : new Row(batch.origins().file(), batch.origins().offset(row));
    }

    /** The place that a reader is at whenever it is asked. */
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
