package dev.weir.transforms.grok;

import dev.weir.api.UserException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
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
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.BatchTransformation;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The {@code grok} stage. */
public final class Grok implements Plugin<Grok.Config> {
    @Stage(
            type = "grok",
            doc =
                    "Adds the parts of a text that a Logstash pattern captures, and rejects a record in which it does not occur. A match that takes more than a second rejects its record, and a task fails the run at the tenth.",
            example = """
                    field: line
                    pattern: '%{IP:client} %{WORD:verb} %{URIPATH:path} %{INT:status:int}'""")
    public record Config(
            @Property("The text. A part may take its place, but no other field's.")
            Name field,

            @Property(
                    "A regular expression with `%{PATTERN:field}` or `(?<field>...)` in it. A part is text, or with `:int` a long and with `:float` a double.")
            Name pattern,

            @Property(value = "More patterns, by name.", mayBeEmpty = true)
            Map<String, String> patterns) {}

    @Override
    public StagePlan plan(Config config, StageContext context) throws IOException {
        FieldRef field = context.field(context.input(), config.field());
        Node text = new TypeRules(context)
                .require(Typed.of(field), Need.TEXT, config.field().location())
                .node();
        GrokPattern pattern;
        try {
            pattern = GrokPattern.expand(config.pattern().text(), config.patterns());
        } catch (UserException e) {
            context.error(config.pattern().location(), "has a bad pattern: " + e.reason());
            pattern = new GrokPattern("", List.of());
        }
        Schema schema = pattern.regex().isEmpty()
                ? new Schema(context.input().fields(), Schema.Extent.UNKNOWN)
                : context.input();
        List<String> read = List.of(field.path().root());
        FieldFlow flow = new FieldFlow().reads(0, read);
        for (GrokPattern.Capture capture : pattern.captures()) {
            if (context.input().indexOf(capture.field()) >= 0 && !field.path().equals(FieldPath.of(capture.field()))) {
                context.error(
                        config.pattern().location(),
                        "would overwrite the field \"" + capture.field() + "\". Rename that first.");
            }
            int same = pattern.captures().stream()
                    .filter(other -> other.field().equals(capture.field()))
                    .map(GrokPattern.Capture::type)
                    .collect(Collectors.toSet())
                    .size();
            schema = schema.with(new Field(capture.field(), same == 1 ? capture.type() : Type.ANY));
        }
        Set<String> captured =
                pattern.captures().stream().map(GrokPattern.Capture::field).collect(Collectors.toSet());
        schema.names().forEach(name -> flow.feeds(name, 0, captured.contains(name) ? read : List.of(name)));
        return StagePlan.of(new Match(text, pattern, schema), schema, flow);
    }

    private record Match(Node text, GrokPattern pattern, Schema schema) implements Transform {
        @Override
        public BatchTransformation open(TaskContext task, int input) {
            return new GrokMatcher(text, pattern, schema, task);
        }
    }
}
