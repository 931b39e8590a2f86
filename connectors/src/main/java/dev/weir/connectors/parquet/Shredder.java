package dev.weir.connectors.parquet;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.JsonSlices;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a field's values apart into the levels and values of its leaf columns, as {@link ParquetLayout} lays them out. */
sealed interface Shredder permits LeafShredder, RecordShredder, Shredder.OfArray, Shredder.OfMap {
    /**
     * Writes a value that is not null.
     *
     * @param repetition the repetition level of the value's first entry in each leaf
     * @param definition the definition level so far: how many of the enclosing optional and repeated levels are present
     */
    void write(Object value, int repetition, int definition);

    /** Writes that the value, or something around it, is null or empty. */
    void writeMissing(int repetition, int definition);

    default void writeNullable(@Nullable Object value, int repetition, int definition) {
        if (value == null) {
            writeMissing(repetition, definition);
        } else {
            write(value, repetition, definition);
        }
    }

    /** Writes the value that a stretch of well-formed JSON stands for. Records and arrays need not be built for that. */
    default void writeJson(byte[] json, int start, int end, int repetition, int definition) {
        writeNullable(JsonSlices.value(json, start, end), repetition, definition);
    }

    /**
     * @param depth how many arrays and maps enclose the field
     * @param leaves the writers of the file's remaining leaf columns, from which this method consumes those of the field
     */
    static Shredder of(Type type, int depth, Iterator<ChunkWriter> leaves) {
        return switch (Stored.isJson(type) ? Type.Kind.ANY : type.kind()) {
            case ARRAY -> new OfArray(of(type.element(), depth + 1, leaves), depth + 1);
            case MAP -> new OfMap(of(Type.STRING, depth + 1, leaves), of(type.element(), depth + 1, leaves), depth + 1);
            case RECORD -> {
                List<Shredder> members = new ArrayList<>();
                for (Field member : type.members().fields()) {
                    members.add(of(member.type(), depth, leaves));
                }
                yield new RecordShredder(type, members);
            }
            default -> new LeafShredder(type, leaves.next());
        };
    }

    /** @param level the repetition level of each element but the first */
    record OfArray(Shredder elements, int level) implements Shredder {
        @Override
        public void write(Object value, int repetition, int definition) {
            List<?> list = (List<?>) value;
            if (list.isEmpty()) {
                writeMissing(repetition, definition + 1);
            }
            int next = repetition;
            for (Object element : list) {
                elements.writeNullable(element, next, definition + 2);
                next = level;
            }
        }

        @Override
        public void writeJson(byte[] json, int start, int end, int repetition, int definition) {
            int at = json[start] == '[' ? JsonSlices.afterSpace(json, start + 1) : -1;
            if (at < 0) {
                Shredder.super.writeJson(json, start, end, repetition, definition);
                return;
            } else if (json[at] == ']') {
                writeMissing(repetition, definition + 1);
            }
            for (int next = repetition; json[at] != ']'; next = level) {
                int after = JsonSlices.afterValue(json, at);
                elements.writeJson(json, at, after, next, definition + 2);
                at = JsonSlices.afterComma(json, after);
            }
        }

        @Override
        public void writeMissing(int repetition, int definition) {
            elements.writeMissing(repetition, definition);
        }
    }

    /** @param level the repetition level of each entry but the first */
    record OfMap(Shredder keys, Shredder values, int level) implements Shredder {
        @Override
        public void write(Object value, int repetition, int definition) {
            Map<?, ?> map = (Map<?, ?>) value;
            if (map.isEmpty()) {
                writeMissing(repetition, definition + 1);
            }
            int next = repetition;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                keys.write(Text.of(entry.getKey().toString()), next, definition + 2);
                values.writeNullable(entry.getValue(), next, definition + 2);
                next = level;
            }
        }

        @Override
        public void writeMissing(int repetition, int definition) {
            keys.writeMissing(repetition, definition);
            values.writeMissing(repetition, definition);
        }
    }
}
