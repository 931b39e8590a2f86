package dev.weir.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.write.PartitionNames;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.io.Globs;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Turns Hive-style partition folders ({@code key=value}) into fields of a source, and skips the files that later filters rule out. */
final class Partitions {
    /** The types to try for a partition field, in order. A type fits if every value, parsed and printed again, gives the same text. */
    private static final List<Type> GUESSES =
            List.of(Type.LONG, Type.DECIMAL, Type.BOOLEAN, Type.DATE, Type.TIME, Type.TIMESTAMP, Type.TIMESTAMPTZ);

    private final Map<InputFile, Map<String, Optional<String>>> spelled = new LinkedHashMap<>();
    private final Map<String, Type> declared;
    private final SourceContext context;

    /** Plans a source for some files. */
    interface Planner {
        StagePlan plan(List<InputFile> files, Map<String, Type> declared) throws IOException;
    }

    /** @param path the path that the user gave. Folders at or above it give fields only up to the first that is not a partition */
    Partitions(List<InputFile> files, Path path, Map<String, Type> declared, SourceContext context) {
        this.declared = declared;
        this.context = context;
        Path root = rootOf(path);
        for (InputFile file : files) {
            Deque<String> folders = new ArrayDeque<>();
            for (Path folder = file.path().getParent();
                    folder.depth() > root.depth() || isPartition(folder.getName());
                    folder = folder.getParent()) {
                folders.push(folder.getName());
            }
            if (file.entry() != null) {
                List<String> inside = List.of(file.entry().name().split("/", -1));
                folders.addAll(inside.subList(0, inside.size() - 1));
            }
            Map<String, Optional<String>> own = new LinkedHashMap<>();
            folders.stream()
                    .filter(Partitions::isPartition)
                    .map(name -> name.split("=", 2))
                    .forEach(pair -> own.put(PartitionNames.unescape(pair[0]), PartitionNames.value(pair[1])));
            spelled.put(file, own);
        }
    }

    /** The part of a path that lies above its wildcards. */
    private static Path rootOf(Path path) {
        Path root = path;
        while (Globs.hasWildcard(root.toUri().getPath())) {
            root = root.getParent();
        }
        return root;
    }

    static boolean rootExists(String glob, Configuration configuration) throws IOException {
        Path root = rootOf(FileSystems.qualify(glob, configuration));
        return FileSystems.of(root, configuration).exists(root);
    }

    private static boolean isPartition(String name) {
        return name.indexOf('=') > 0;
    }

    /** @param fileField the name of a field to add with the path of each record's file, or empty */
    StagePlan plan(Optional<Name> fileField, Planner planner) throws IOException {
        Set<String> keys = spelled.values().stream()
                .flatMap(own -> own.keySet().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (keys.isEmpty() && fileField.isEmpty()) {
            return planner.plan(List.copyOf(spelled.keySet()), declared);
        }
        List<Field> fields =
                keys.stream().map(key -> new Field(key, typeOf(key))).toList();
        while (true) {
            Schema own = new Schema(
                    fields.stream().filter(field -> keys.contains(field.name())).toList(), Schema.Extent.CLOSED);
            Predicate<Event> wanted = context.mayBeKept(own);
            Map<InputFile, @Nullable Object[]> kept = new LinkedHashMap<>();
            for (InputFile file : spelled.keySet()) {
                if (wanted.test(new Event(own.shape(), values(file, own.fields()), EventMetadata.at(Instant.EPOCH)))) {
                    kept.put(file, values(file, fields));
                }
            }
            Map<String, Type> rest = new LinkedHashMap<>(declared);
            rest.keySet().removeIf(name -> own.find(name) >= 0);
            // If every partition is skipped, one file is still planned, to get the schema.
            StagePlan inner = planner.plan(
                    kept.isEmpty() ? spelled.keySet().stream().limit(1).toList() : List.copyOf(kept.keySet()), rest);
            // If the files have a partition field themselves, their value wins and no folder can be skipped by it, so
            // plan again.
            if (!keys.removeIf(key -> inner.schema().find(key) >= 0)) {
                if (fileField.isEmpty()) {
                    return withFolders(inner, fields, kept);
                }
                Field named = new Field(fileField.get().text(), Type.STRING);
                if (inner.schema().find(named.name()) >= 0 || own.find(named.name()) >= 0) {
                    context.error(
                            fileField.get().location(),
                            "reads a field called \"" + named.name() + "\" already. Give `file-field` another name.");
                }
                kept.replaceAll((file, values) -> ArrayUtils.add(values, Text.lenient(pathOf(file))));
                return withFolders(
                        inner, Stream.concat(fields.stream(), Stream.of(named)).toList(), kept);
            }
        }
    }

    private StagePlan withFolders(StagePlan inner, List<Field> fields, Map<InputFile, @Nullable Object[]> kept) {
        Schema schema = inner.schema();
        for (Field field : fields) {
            int slot = schema.find(field.name());
            if (slot < 0) {
                schema = schema.with(field);
            } else if (schema.field(slot).type().is(Type.Kind.NULL)) {
                schema = schema.with(field.named(schema.field(slot).name()));
            }
        }
        Schema whole = schema;
        int[] slots =
                fields.stream().mapToInt(field -> whole.find(field.name())).toArray();
        kept.forEach((file, values) -> Arrays.setAll(values, i -> cast(values[i], whole.field(slots[i]), file)));
        return StagePlan.of(
                new PartitionedSource((Source) inner.operator(), whole, slots, kept, List.copyOf(spelled.keySet())),
                whole,
                new FieldFlow());
    }

    private String pathOf(InputFile file) {
        return file.id().equals(context.configuration().getRaw(FileSystems.STANDARD_INPUT))
                ? StandardStreams.PATH
                : FileSystems.isLocal(file.path()) ? file.id().substring("file:".length()) : file.id();
    }

    private Type typeOf(String key) {
        Schema given = Schema.of(declared);
        Set<Text> texts = spelled.values().stream()
                .flatMap(own -> own.getOrDefault(key, Optional.empty()).stream())
                .map(Text::lenient)
                .collect(Collectors.toSet());
        return given.find(key) >= 0
                ? given.field(given.find(key)).type()
                : texts.isEmpty()
                        ? Type.NULL
                        : GUESSES.stream()
                                .filter(type -> texts.stream().allMatch(text -> isSpelledAs(text, type)))
                                .findFirst()
                                .orElse(Type.STRING);
    }

    private static boolean isSpelledAs(Text text, Type type) {
        try {
            return TextWriter.toText(requireNonNull(Casts.EXACT.cast(text, type, ZoneOffset.UTC)))
                    .equals(text);
        } catch (BadRecordException e) {
            return false;
        }
    }

    private @Nullable Object[] values(InputFile file, List<Field> fields) {
        Map<String, Optional<String>> texts = requireNonNull(spelled.get(file));
        return fields.stream()
                .map(field -> cast(
                        texts.getOrDefault(field.name(), Optional.empty())
                                .map(Text::lenient)
                                .orElse(null),
                        field,
                        file))
                .toArray();
    }

    private @Nullable Object cast(@Nullable Object value, Field field, InputFile file) {
        try {
            return Casts.EXACT.cast(value, field.type(), context.zone());
        } catch (BadRecordException e) {
            throw new UserException(
                    "cannot read the partition of " + file.shown() + ": "
                            + e.inField(field.name()).reason() + ".",
                    e);
        }
    }
}
