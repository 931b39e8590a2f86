package dev.weir.preview.store;

import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonValues;
import org.jspecify.annotations.Nullable;

/**
 * One value that a task showed to the preview.
 *
 * @param task names the task within the preview; tasks sort in the order of their jobs
 * @param sequence its place among all that the task captured, so an output can be traced to the input before it
 */
public record Capture(String task, long sequence, Text json) {
    public @Nullable Object value() {
        return JsonValues.parse(json);
    }
}
