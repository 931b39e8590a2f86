package dev.weir.preview.store;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.PreviewEmitter;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.values.convert.Casts;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What left a stage by one port in a preview or, for a sink, what it would have written.
 *
 * @param truncated whether there were more than were captured
 */
public record PortRecords(List<Field> columns, List<Map<?, ?>> rows, boolean truncated) {
    /** @param data the preview's captures, which must include those of the stage */
    public static PortRecords of(PreviewState.StageView stage, Port port, PreviewData data) {
        String property = port.isErrors() ? PreviewEmitter.ERRORS : PreviewData.resultProperty(stage);
        List<Capture> captures = data.get(stage.name(), property);
        List<Capture> ports = port.isErrors() ? List.of() : data.get(stage.name(), PreviewEmitter.PORTS);
        // Each record's port is captured right after it. Tasks may be cut short, so the two lists need not line up.
        Set<Map.Entry<String, Long>> onPort = ports.stream()
                .filter(each -> String.valueOf(each.value()).equals(port.name()))
                .map(each -> Map.entry(each.task(), each.sequence() - 1))
                .collect(Collectors.toSet());
        List<Map<?, ?>> rows = captures.stream()
                .filter(each -> ports.isEmpty() || onPort.contains(Map.entry(each.task(), each.sequence())))
                .<Map<?, ?>>map(each -> (Map<?, ?>) requireNonNull(each.value()))
                .toList();
        List<Field> columns = port.isErrors()
                ? PlannedStage.HANDLED
                        .fields()
                        .subList(1, stage.role() == PreviewState.Role.SOURCE ? PlannedStage.HANDLED.size() : 4)
                : stage.fields().entrySet().stream()
                        .map(field -> new Field(field.getKey(), Type.parse(field.getValue())))
                        .toList();
        Set<String> cut = data.truncated().getOrDefault(stage.name(), Set.of());
        return new PortRecords(
                columns, rows, cut.contains(property) || (!ports.isEmpty() && cut.contains(PreviewEmitter.PORTS)));
    }

    /** A column's values, with the times and the infinities that JSON spells as text in their own types again. */
    public List<@Nullable Object> values(Field column) {
        return rows.stream()
                .<@Nullable Object>map(row -> typed(row.get(column.name()), column.type()))
                .toList();
    }

    private static @Nullable Object typed(@Nullable Object value, Type type) {
        try {
            return value instanceof Text && (type.isMoment() || type.isNumber())
                    ? Casts.EXACT.cast(value, type, ZoneOffset.UTC)
                    : value;
        } catch (BadRecordException e) {
            // The text is a reference that replaces a secret, so it stays as text.
            return value;
        }
    }
}
