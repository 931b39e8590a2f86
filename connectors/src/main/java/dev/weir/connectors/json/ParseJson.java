package dev.weir.connectors.json;

import dev.weir.api.BadRecordException;
import dev.weir.api.Transformation;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.parse.FieldParser;
import dev.weir.connectors.parse.ParsedFields;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.Values;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code parse-json} stage. */
public final class ParseJson implements Plugin<ParseJson.Config> {
    @Stage(
            type = "parse-json",
            doc =
                    "Adds the members of a JSON object that a field holds as text. Their names and types are guessed, and the run checks the guess. A null adds nothing, and any other text that is not an object is rejected.",
            example = "field: payload")
    public record Config(
            @Property("The text. A member may take its place, but no other field's.")
            Name field,

            @Property("A new field to hold the whole value, which then need not be an object.")
            Optional<String> into,

            @Property(
                    value = "The types of some or all new fields. A record with a value that does not fit is rejected.",
                    mayBeEmpty = true)
            Map<String, Type> schema) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        FieldRef field = ParsedFields.text(config.field(), context);
        JsonGuess guess = context.learned().map(JsonGuess.class::cast).orElseGet(JsonGuess::root);
        if (context.learned().isEmpty()) {
            Stream.concat(config.into().stream(), config.schema().keySet().stream())
                    .forEach(guess::member);
            Parse blank =
                    new Parse(field, config.into().orElse(""), config.schema(), guess, Schema.EMPTY, context.zone());
            for (Object value : context.sample(field)) {
                try {
                    blank.learn(guess, blank.members(value));
                } catch (BadRecordException e) {
                    // The task will reject this value, so it must not affect the guess.
                }
            }
        }
        return ParsedFields.plan(
                field,
                fields(guess, config.schema()),
                Schema.Extent.OPEN,
                context,
                schema -> new Parse(field, config.into().orElse(""), config.schema(), guess, schema, context.zone()));
    }

    private static List<Field> fields(JsonGuess guess, Map<String, Type> declared) {
        return guess.members().stream()
                .map(member -> new Field(member.name(), declared.getOrDefault(member.name(), member.type())))
                .toList();
    }

    /** Skims each object that is like those before it. Any other value is parsed whole, and widens the task's own guess. */
    private static final class Parser extends FieldParser {
        private final Parse stage;
        private final JsonGuess own;
        private final List<Field> known;
        private final Members members;
        private final ObjectSkimmer skimmer;
        private boolean stale;

        Parser(Parse stage, TaskContext task) {
            super(
                    stage.field,
                    stage.schema,
                    stage.guess.members().stream().map(JsonGuess::name).toList());
            this.stage = stage;
            this.own = stage.guess.copy();
            this.known = fields(stage.guess, stage.declared);
            this.members = new Members(known.size());
            boolean[] needed = new boolean[known.size()];
            for (int member = 0; member < needed.length; member++) {
                needed[member] = task.neededSlots()
                        .get(stage.schema.indexOf(known.get(member).name()));
            }
            this.skimmer =
                    new ObjectSkimmer(own, stage.declared, stage.zone, needed, ObjectSkimmer.Nested.COMPACT, members);
            task.report(own);
        }

        @Override
        protected void parse(int row, @Nullable Object content, ByteWindow window, int start, int end) {
            members.start(window.bytes(), row);
            if (stage.into.isEmpty() && skimmer.add(window.bytes(), start, end)) {
                return;
            }
            Map<String, @Nullable Object> parsed;
            try {
                parsed = content == null ? Map.of() : stage.members(content);
            } catch (BadRecordException e) {
                throw e.code().equals("json") ? e.inField(stage.field.path().toString()) : e;
            }
            stale |= stage.learn(own, parsed) && !fields(own, stage.declared).equals(known);
            if (!stale) {
                parsed.forEach((name, value) -> members.addBuilt(own.position(name), value));
            }
        }

        @Override
        protected Vector @Nullable [] take(int size) {
            Vector[] columns = members.take(size);
            return stale ? null : columns;
        }
    }

    private record Parse(
            FieldRef field, String into, Map<String, Type> declared, JsonGuess guess, Schema schema, ZoneId zone)
            implements Transform, Guessing {
        /** Parses the content into the values of the new fields, converted to their declared types. */
        Map<String, @Nullable Object> members(Object content) {
            Object value = content instanceof Text text ? JsonValues.parse(text) : content;
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            if (!into.isEmpty()) {
                members.put(into, value);
            } else if (value instanceof Map<?, ?> object) {
                object.forEach(
                        (name, member) -> members.put(Text.of(name.toString()).toString(), member));
            } else if (value != null) {
                throw new BadRecordException("json", Values.describe(content) + " is not a JSON object");
            }
            declared.forEach((name, type) ->
                    members.computeIfPresent(name, (key, member) -> JsonReader.convert(member, type, name, zone)));
            return members;
        }

        boolean learn(JsonGuess own, Map<String, @Nullable Object> members) {
            Map<String, @Nullable Object> undeclared = new LinkedHashMap<>(members);
            undeclared.keySet().removeAll(declared.keySet());
            return own.learnRecord(undeclared);
        }

        @Override
        public Transformation<Event, Event> open(TaskContext task, int input) {
            return new Parser(this, task);
        }

        @Override
        public boolean isSampled() {
            return true;
        }

        @Override
        public Optional<Revision> verify(List<Serializable> findings) {
            JsonGuess merged = guess.mergedWith(findings);
            List<Field> known = fields(guess, declared);
            return fields(merged, declared).stream()
                    .filter(each -> !known.contains(each))
                    .findFirst()
                    .map(each -> new Revision(merged, "the JSON has \"" + each.name() + "\" as " + each.type(), false));
        }
    }
}
