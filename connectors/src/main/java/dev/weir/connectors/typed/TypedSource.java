package dev.weir.connectors.typed;

import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.input.FileSplit;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.text.TextSource;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;

/**
 * Reads files that carry their own schemas. The source's schema is merged from the first few files, and each reader checks its own file
 * against it.
 */
public final class TypedSource implements Source {
    private static final long serialVersionUID = 1;

    /** Columns are compressed, so the records are several times the size of their file. */
    private static final int EXPANSION = 4;

    private final transient List<InputFile> inputs;
    private final TypedFormat format;
    private final Schema stored;
    private final Schema declared;
    private final Schema schema;
    private final ZoneId zone;

    private TypedSource(
            List<InputFile> inputs, TypedFormat format, Schema stored, Map<String, Type> types, ZoneId zone) {
        this.inputs = inputs;
        this.format = format;
        this.stored = stored;
        this.zone = zone;
        List<Field> fields = new ArrayList<>(stored.fields());
        List<Field> given = new ArrayList<>();
        types.forEach((name, type) -> {
            int slot = stored.find(name);
            given.add(new Field(slot < 0 ? name : stored.field(slot).name(), type));
        });
        this.declared = new Schema(given, Schema.Extent.CLOSED);
        this.schema = given.stream()
                .reduce(
                        new Schema(
                                fields,
                                fields.isEmpty()
                                        ? Schema.Extent.UNKNOWN
                                        : isSampled() ? Schema.Extent.OPEN : Schema.Extent.CLOSED),
                        Schema::with,
                        (first, second) -> second);
    }

    public static StagePlan plan(
            List<InputFile> inputs, TypedFormat format, Map<String, Type> declared, SourceContext context)
            throws IOException {
        Schema stored = (Schema) context.learned().orElse(Schema.EMPTY);
        for (InputFile file : context.learned().isPresent()
                ? List.<InputFile>of()
                : inputs.subList(0, Math.min(inputs.size(), TextSource.SAMPLED_FILES))) {
            stored = merge(stored, schemaOf(file, format, context.configuration()));
        }
        for (String name : declared.keySet()) {
            if (stored.find(name) < 0) {
                Suggestions.nearest(name, stored.names())
                        .filter(near -> !declared.containsKey(near))
                        .ifPresent(near -> context.warning(
                                context.locate("schema"),
                                "declares \"" + name + "\", which the sample does not have. Did you mean \"" + near
                                        + "\"?"));
            }
        }
        TypedSource source = new TypedSource(inputs, format, stored, declared, context.zone());
        return StagePlan.of(source, source.schema, new FieldFlow());
    }

    /** The schema that one file carries. */
    public static Schema schemaOf(InputFile file, TypedFormat format, Configuration configuration) throws IOException {
        try (TypedFormat.Reader reader =
                TypedReader.attempt(format, file, () -> format.read(file, 0, 0, configuration))) {
            return TypedReader.schema(format, file, reader);
        }
    }

    /** Merges two schemas by field name. A field that both have gets a type that holds the values of both unchanged. */
    static Schema merge(Schema known, Schema more) {
        List<Field> fields = new ArrayList<>(known.fields());
        int[] slots = known.match(more.names());
        for (int i = 0; i < slots.length; i++) {
            if (slots[i] < 0) {
                fields.add(more.field(i));
            } else {
                fields.set(
                        slots[i],
                        new Field(
                                known.field(slots[i]).name(),
                                merge(
                                        known.field(slots[i]).type(),
                                        more.field(i).type())));
            }
        }
        if (fields.size() > Limits.FIELDS) {
            throw new UserException("cannot read more than the limit of " + Limits.FIELDS + " columns.");
        }
        return new Schema(fields, Schema.Extent.CLOSED);
    }

    private static Type merge(Type first, Type second) {
        Type common = first.common(second).orElse(Type.ANY);
        if (first.kind() == second.kind() && common.members().size() > 0) {
            return new Type(
                    common.kind(),
                    0,
                    0,
                    new Schema(
                            common.members().fields().stream()
                                    .map(member -> new Field(
                                            member.name(), merge(typeIn(first, member), typeIn(second, member))))
                                    .toList(),
                            common.members().extent()));
        }
        // A double cannot hold every exact number, and a local time is not an instant, so such a mix gets the type any.
        boolean changes = (first.isNumber() && second.isNumber() && first.isExact() != second.isExact())
                || (first.isMoment()
                        && second.isMoment()
                        && first.is(Type.Kind.TIMESTAMPTZ) != second.is(Type.Kind.TIMESTAMPTZ));
        return changes ? Type.ANY : common;
    }

    private static Type typeIn(Type nested, Field member) {
        int slot = nested.members().indexOf(member.name());
        return slot < 0 ? Type.NULL : nested.members().field(slot).type();
    }

    @Override
    public boolean hasStoredTypes() {
        return true;
    }

    @Override
    public long bytes() {
        return EXPANSION * inputs.stream().mapToLong(InputFile::length).sum();
    }

    @Override
    public List<Path> files() {
        return inputs.stream().map(InputFile::path).toList();
    }

    @Override
    public boolean isSampled() {
        return inputs.size() > TextSource.SAMPLED_FILES;
    }

    @Override
    public Map<String, String> details() {
        return Map.of("format", format.title().toLowerCase(Locale.ROOT));
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        List<Split> splits = new ArrayList<>();
        Map<InputFile, BlockLocation[]> located = FileSplit.locate(inputs, configuration);
        for (InputFile file : inputs) {
            FileSplit.cut(file, splitBytes / EXPANSION + 1, EXPANSION, located, splits);
        }
        return splits;
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        return new TypedReader(
                format, (FileSplit) split, new TypedReader.Wanted(stored, declared, schema, zone), task, configuration);
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        Schema merged = findings.stream().map(Schema.class::cast).reduce(stored, TypedSource::merge);
        return merged.fields().stream()
                .filter(field -> !stored.fields().contains(field))
                .findFirst()
                .map(field ->
                        new Revision(merged, "a later file has \"" + field.name() + "\" as " + field.type(), false));
    }

    @Override
    public String describe(String file, long offset, Configuration configuration) {
        return FileSystems.show(new Path(file));
    }
}
