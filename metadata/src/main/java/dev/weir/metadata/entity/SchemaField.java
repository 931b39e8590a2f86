package dev.weir.metadata.entity;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A field of a schema, at any depth.
 *
 * @param path the field names that lead to the field. The elements of an array or a map add no name to the path
 * @param type the field's type, without the members of a record, which are listed as separate fields
 */
public record SchemaField(List<String> path, String type) {
    /** Every field, each before its members. */
    public static List<SchemaField> of(Schema schema) {
        List<SchemaField> fields = new ArrayList<>();
        add(schema, List.of(), fields);
        return fields;
    }

    private static void add(Schema schema, List<String> parent, List<SchemaField> fields) {
        for (Field field : schema.fields()) {
            List<String> path =
                    Stream.concat(parent.stream(), Stream.of(field.name())).toList();
            fields.add(new SchemaField(path, outline(field.type())));
            Type innermost = field.type();
            while (holdsElements(innermost)) {
                innermost = innermost.element();
            }
            add(innermost.members(), path, fields);
        }
    }

    private static boolean holdsElements(Type type) {
        return type.is(Type.Kind.ARRAY) || type.is(Type.Kind.MAP);
    }

    private static String outline(Type type) {
        String kind = type.kind().name().toLowerCase(Locale.ROOT);
        return holdsElements(type)
                ? kind + "<" + outline(type.element()) + ">"
                : type.is(Type.Kind.RECORD) ? kind : type.toString();
    }

    public String name() {
        return path.get(path.size() - 1);
    }

    public String dottedPath() {
        return String.join(".", path);
    }

    /** Converts fields to the form that a {@link Document} stores: for each field, a list of the names on its path followed by its type. */
    public static List<List<String>> toJson(List<SchemaField> fields) {
        return fields.stream()
                .map(field -> Stream.concat(field.path.stream(), Stream.of(field.type))
                        .toList())
                .toList();
    }

    public static List<SchemaField> fromJson(List<List<String>> json) {
        return json.stream()
                .map(field -> new SchemaField(field.subList(0, field.size() - 1), field.get(field.size() - 1)))
                .toList();
    }
}
