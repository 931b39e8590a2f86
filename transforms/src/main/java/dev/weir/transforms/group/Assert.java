package dev.weir.transforms.group;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The {@code assert} stage. */
public final class Assert implements Plugin<Assert.Config> {
    @Stage(
            type = "assert",
            doc =
                    "Fails the run, whatever handles errors, unless each rule is true of its whole input. It has no output, so give it a `from`.",
            example = """
      rules:
        enough: count(*) > 1000
        unique: count(distinct id) = count(*)""")
    public record Config(
            @Property(value = "Each rule's name and its condition over aggregates.", mayBeEmpty = true)
            Map<Name, Expression> rules,

            @Property(value = "More rules, which only warn.", mayBeEmpty = true)
            Map<Name, Expression> warnings,

            @Property(
                    value =
                            "A small file in which it keeps the values of the last good run, for a rule such as `count(*) > previous(count(*)) / 2`.",
                    reach = Property.Reach.FILES)
            Optional<String> mark) {}

    @Override
    public StagePlan plan(Config config, StageContext stage) throws IOException {
        SourceContext context = (SourceContext) stage;
        if (config.rules().isEmpty() && config.warnings().isEmpty()) {
            throw new UserException("needs `rules` or `warnings`.");
        }
        PreviousValues previous = new PreviousValues(config.mark(), context);
        boolean mayGetNone = context.getsIncrement() || context.isReplaying();
        Grouping grouping = new Grouping(List.of(), context);
        List<RuleCheck.Rule> rules = new ArrayList<>();
        Map<String, Expression> examples = new LinkedHashMap<>();
        for (Map<Name, Expression> group : List.of(config.rules(), config.warnings())) {
            for (Map.Entry<Name, Expression> rule : group.entrySet()) {
                String name = rule.getKey().text();
                ViolatingRecords offenders = new ViolatingRecords(rule.getValue(), context.input());
                if (context.isReplaying() && !offenders.isRuleForEachRecord()) {
                    context.warning(
                            rule.getKey().location(),
                            "leaves out the rule \"" + name + "\" in a replay, since it is about the whole input.");
                    continue;
                }
                PreviousValues.Rule resolved = previous.resolve(rule.getValue());
                grouping.addCondition(rule.getKey(), resolved.condition());
                Map<String, String> labels = new LinkedHashMap<>();
                offenders.examples().forEach(example -> {
                    String field = "\1" + examples.size();
                    labels.put(field, example.label());
                    examples.put(field, example.value());
                });
                if (resolved.canBeChecked()) {
                    rules.add(new RuleCheck.Rule(
                            name,
                            rule.getValue().text().strip(),
                            !config.rules().containsKey(rule.getKey()),
                            mayGetNone && offenders.isRuleForEachRecord(),
                            resolved.shown(),
                            labels));
                }
            }
        }
        Map<String, String> kept = previous.addTo(grouping);
        Map<String, Integer> aggregates = grouping.exposeAggregates();
        // Examples repeat parts of their rule, so binding them after an error would report the same mistake again.
        boolean showsExamples = !context.hasErrors();
        examples.forEach((field, value) -> grouping.add(
                new Name(field, value.location()),
                showsExamples ? value : new Expression("null", value.location()),
                null,
                Set.of()));
        RuleCheck.Definition gate = new RuleCheck.Definition(grouping.operator(), rules, aggregates, kept);
        return new StagePlan(
                config.mark().isEmpty() || context.isReplaying() ? new RuleCheck(gate) : previous.keeping(gate),
                Schema.EMPTY,
                grouping.plan().flow().neverRejects(),
                List.of(),
                Set.of());
    }
}
