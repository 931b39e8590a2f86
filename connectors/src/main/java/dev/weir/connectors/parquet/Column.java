package dev.weir.connectors.parquet;

import dev.weir.api.BadRecordException;
import dev.weir.connectors.typed.Calendars;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The top-level column that a field is, or lies in, and the calendars of its file. */
record Column(String name, Calendars calendars) {
    /** Makes one of its values, and names the column if Weir cannot hold that. */
    @Nullable
    Object read(Supplier<@Nullable Object> value) {
        try {
            return value.get();
        } catch (BadRecordException e) {
            throw e.inField(name);
        }
    }
}
