package dev.weir.connectors.parquet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;

/** Reads the field ids of a Parquet schema, and adds ids to a schema. See {@link dev.weir.connectors.typed.TypedFormat.Reader#fieldIds}. */
final class FieldIds {
    private FieldIds() {}

    static Map<List<String>, Integer> of(GroupType root) {
        Map<List<String>, Integer> ids = new HashMap<>();
        root.getFields().forEach(field -> collect(field, List.of(field.getName()), ids));
        return ids;
    }

    private static void collect(
            org.apache.parquet.schema.Type field, List<String> path, Map<List<String>, Integer> ids) {
        if (field.getId() != null) {
            ids.put(path, field.getId().intValue());
        }
        if (field.isPrimitive()) {
            return;
        }
        GroupType group = field.asGroupType();
        if (!isCollection(group)) {
            group.getFields().forEach(member -> collect(member, under(path, member.getName()), ids));
        } else if (!(group.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation)) {
            GroupType entry = group.getType(0).asGroupType();
            collect(entry.getType(entry.getFieldCount() - 1), under(path, "value"), ids);
        } else {
            collect(
                    Decoding.isElement(group)
                            ? group.getType(0)
                            : group.getType(0).asGroupType().getType(0),
                    under(path, "element"),
                    ids);
        }
    }

    private static boolean isCollection(GroupType group) {
        return group.getLogicalTypeAnnotation() != null
                && group.getFieldCount() == 1
                && group.getType(0).isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED);
    }

    private static List<String> under(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    /** @param layout a schema that {@link ParquetLayout} made */
    static MessageType addedTo(MessageType layout, Map<List<String>, Integer> ids) {
        return new MessageType(layout.getName(), withIds(layout, List.of(), ids));
    }

    private static List<org.apache.parquet.schema.Type> withIds(
            GroupType group, List<String> path, Map<List<String>, Integer> ids) {
        return group.getFields().stream()
                .map(field -> {
                    // The repeated level inside a list or a map has no id, and no part in a path.
                    boolean isLevel = field.isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED);
                    List<String> own = isLevel ? path : under(path, field.getName());
                    org.apache.parquet.schema.Type whole = field.isPrimitive()
                            ? field
                            : field.asGroupType().withNewFields(withIds(field.asGroupType(), own, ids));
                    return isLevel || !ids.containsKey(own) ? whole : whole.withId(ids.get(own));
                })
                .toList();
    }
}
