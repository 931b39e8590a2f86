package dev.weir.metadata.lineage;

import dev.weir.metadata.entity.SchemaField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A field that an app reads, and that a change would drop or retype.
 *
 * @param now its new type, or empty if it is dropped
 */
public record Breakage(String app, String field, String was, Optional<String> now) {
    /**
     * @param read the fields that the app needs, with the types that it saw
     * @param present the fields that the dataset has
     * @param written those that it would have
     */
    public static List<Breakage> between(
            String app, List<SchemaField> read, List<SchemaField> present, List<SchemaField> written) {
        Map<List<String>, String> before = types(present);
        Map<List<String>, String> after = types(written);
        Set<List<String>> explained = new HashSet<>();
        List<Breakage> found = new ArrayList<>();
        for (SchemaField field : read) {
            List<String> parent = field.path().subList(0, field.path().size() - 1);
            String was = before.getOrDefault(field.path(), field.type());
            Optional<String> now = Optional.ofNullable(after.get(field.path()));
            // A reader of text may have guessed another type than the one written, so neither of those two types counts
            // as a change.
            boolean broken = now.filter(type -> alike(type, was) || alike(type, field.type()))
                    .isEmpty();
            // Skip a field if its parent is already reported, or is no longer a record and so has no listed members.
            if (explained.contains(parent)
                    || !after.getOrDefault(parent, "record").contains("record")) {
                explained.add(field.path());
            } else if (broken && explained.add(field.path())) {
                found.add(new Breakage(app, field.dottedPath(), was, now));
            }
        }
        return found;
    }

    private static Map<List<String>, String> types(List<SchemaField> fields) {
        return fields.stream()
                .collect(Collectors.toMap(SchemaField::path, SchemaField::type, (first, second) -> first));
    }

    /** Compares two types, ignoring a decimal's precision and scale and letting null match any type, since those depend on the sample. */
    private static boolean alike(String first, String second) {
        return first.contains("null")
                || second.contains("null")
                || withoutDigits(first).equals(withoutDigits(second));
    }

    private static String withoutDigits(String type) {
        return type.replaceAll("\\([0-9,]*\\)", "");
    }
}
