package dev.weir.connectors.json;

import dev.weir.api.event.FieldPath;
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
import dev.weir.connectors.text.TextFiles;
import dev.weir.connectors.text.TextSource;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Reads JSON objects: one from each line, or those of whole documents. A field that first appears far into the input joins the schema like any other. */
public final class JsonSource extends TextSource {
    private static final long serialVersionUID = 1;

    private final Knowledge known;
    private final ZoneId zone;
    private final Layout layout;

    /**
     * @param declared the declared types, under the names that the records use
     * @param complete whether the sample was the whole input
     */
    private record Knowledge(JsonGuess guess, Map<String, Type> declared, boolean complete) implements Serializable {}

    /**
     * Where a file's records are.
     *
     * @param lines whether each record is on a line of its own
     * @param records the keys that lead to the array of records in each document, or an empty list if the records are at the top level
     */
    public record Layout(boolean lines, List<String> records) implements Serializable {}

    private final Schema schema;

    private JsonSource(List<InputFile> inputs, TextFiles text, Layout layout, Knowledge known, ZoneId zone) {
        super(inputs, text);
        this.layout = layout;
        this.known = known;
        this.zone = zone;
        // With no record at all, there is nothing to check a name against.
        boolean empty = known.complete() && !known.guess().hasSeen(JsonGuess.OBJECT);
        this.schema = new Schema(fields(known.guess()), empty ? Schema.Extent.UNKNOWN : Schema.Extent.OPEN);
    }

    /** Plans the source from a sample, or from what an earlier round of this run learned. */
    public static StagePlan plan(
            List<InputFile> inputs, TextFiles text, Layout layout, Map<String, Type> declared, SourceContext context)
            throws IOException {
        Knowledge known = context.learned().isPresent()
                ? (Knowledge) context.learned().get()
                : guess(inputs, text, layout, declared, context);
        JsonSource source = new JsonSource(inputs, text, layout, known, context.zone());
        return StagePlan.of(source, source.schema, new FieldFlow());
    }

    private static Knowledge guess(
            List<InputFile> inputs, TextFiles text, Layout layout, Map<String, Type> declared, SourceContext context)
            throws IOException {
        JsonGuess names = JsonGuess.root();
        boolean complete = sample(inputs, text, layout, new Knowledge(names, Map.of(), false), context);
        if (declared.isEmpty()) {
            return new Knowledge(names, declared, complete);
        }
        Schema seen = names.type().members();
        Map<String, Type> spelled = new LinkedHashMap<>();
        declared.forEach((name, type) -> {
            int slot = seen.find(name);
            if (slot < 0 && seen.find(FieldPath.parse(name).root()) >= 0) {
                context.error(
                        context.locate("schema"),
                        "declares the nested field \"" + name
                                + "\". Declare its top-level field instead, as in `user: record<age: int>`.");
            } else if (slot < 0 && seen.size() > 0) {
                Suggestions.nearest(name, seen.without(name).names())
                        .filter(near -> !declared.containsKey(near))
                        .ifPresent(near -> context.warning(
                                context.locate("schema"),
                                "declares \"" + name + "\", which the sample does not have. Did you mean \"" + near
                                        + "\"?"));
            }
            spelled.put(slot < 0 ? name : seen.field(slot).name(), type);
        });
        // Sample again with the declared types, so that the records which they reject do not affect the guess.
        JsonGuess guess = JsonGuess.root();
        sample(inputs, text, layout, new Knowledge(guess, spelled, false), context);
        spelled.keySet().forEach(guess::member);
        return new Knowledge(guess, spelled, complete);
    }

    private static boolean sample(
            List<InputFile> inputs, TextFiles text, Layout layout, Knowledge known, SourceContext context)
            throws IOException {
        JsonSource blank = new JsonSource(inputs, text, layout, known, context.zone());
        return sample(
                inputs,
                split -> new JsonReader(
                        blank, split, text.open(split.file(), 0, context.configuration()), known.guess(), null));
    }

    /** The fields that a guess gives, with the declared types in place. */
    List<Field> fields(JsonGuess guess) {
        return guess.members().stream()
                .map(member -> new Field(member.name(), known.declared().getOrDefault(member.name(), member.type())))
                .toList();
    }

    Schema schema() {
        return schema;
    }

    Map<String, Type> declared() {
        return known.declared();
    }

    ZoneId zone() {
        return zone;
    }

    @Override
    public Map<String, String> details() {
        return Map.of("format", layout.lines() ? "jsonl" : "json");
    }

    List<String> records() {
        return layout.records();
    }

    boolean isLines() {
        return layout.lines();
    }

    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        return super.splits(layout.lines() ? splitBytes : Long.MAX_VALUE, configuration);
    }

    @Override
    public boolean isSampled() {
        return !known.complete();
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        FileSplit part = (FileSplit) split;
        return new JsonReader(
                this,
                part,
                text().open(part.file(), part.start(), configuration),
                known.guess().copy(),
                task);
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        JsonGuess merged = known.guess().mergedWith(findings);
        return fields(merged).stream()
                .filter(field -> !schema.fields().contains(field))
                .findFirst()
                .map(field -> new Revision(
                        new Knowledge(merged, known.declared(), known.complete()),
                        schema.indexOf(field.name()) < 0
                                ? "later records have the field \"" + field.name() + "\""
                                : "later records widen the type of \"" + field.name() + "\"",
                        false));
    }
}
