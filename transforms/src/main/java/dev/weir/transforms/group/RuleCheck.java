package dev.weir.transforms.group;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.BadRecordException;
import dev.weir.api.Emitter;
import dev.weir.api.InvalidEntry;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.order.TextOrderCheck;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.Rejects;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Aggregates the input of an {@code assert} stage, and checks the stage's rules against the results. */
class RuleCheck implements KeyedOperator, TextOrderCheck {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_EXAMPLE = 300;

    private final Definition definition;

    /**
     * @param aggregates the slot of each aggregate call's value, by the text of the call
     * @param kept the field of each value that is stored for the next run, by the text of its expression
     */
    record Definition(Aggregation totals, List<Rule> rules, Map<String, Integer> aggregates, Map<String, String> kept)
            implements Serializable {}

    /**
     * @param holdsForNone whether the rule passes if its result is null, as it can be for an empty input
     * @param previous the values of the last successful run that the rule uses, formatted for a message
     * @param examples maps each field that holds an example of a violation to the label that introduces it in a message
     */
    record Rule(
            String name,
            String text,
            boolean onlyWarns,
            boolean holdsForNone,
            List<String> previous,
            Map<String, String> examples)
            implements Serializable {}

    /**
     * @param kept the values to store for the next run, each written as a literal, by the text of the expression that computed it
     */
    record Finding(List<String> warnings, Map<String, String> kept) implements Serializable {}

    RuleCheck(Definition definition) {
        this.definition = definition;
    }

    @Override
    public Exchange exchange() {
        return definition.totals().exchange();
    }

    /** Returns a sender that fails the run on any rejected record. If an error handler took the record, the rules would not see it. */
    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        BatchSender sender = definition.totals().sender(task, input, shuffle);
        return new BatchSender() {
            @Override
            public void send(Batch batch, Rejects rejects) throws IOException {
                sender.send(batch, new Rejects() {
                    @Override
                    public void reject(Batch input, int row, BadRecordException reason) throws IOException {
                        rejects.fail(input, row, unchecked(reason.reason()));
                    }

                    @Override
                    public void fail(Batch input, int row, UserException fault) throws IOException {
                        rejects.fail(input, row, fault);
                    }
                });
            }

            @Override
            public void finish() throws IOException {
                sender.finish();
            }
        };
    }

    private static UserException unchecked(String reason) {
        return new UserException("its rules cannot be checked: " + reason + ".");
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> unused) throws IOException {
        definition.totals().receive(task, records, new Emitter<>() {
            @Override
            public void emit(Event results) {
                check(results, task);
            }

            @Override
            public void emit(int port, Event results) {
                emit(results);
            }

            @Override
            public void emitError(InvalidEntry<Event> entry) {
                throw unchecked(entry.message());
            }
        });
    }

    private void check(Event results, TaskContext task) {
        List<String> failures = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (Rule rule : definition.rules()) {
            if (!requireNonNullElse(valueOf(rule.name(), results), rule.holdsForNone())
                    .equals(true)) {
                (rule.onlyWarns() ? warnings : failures).add(describe(rule, results));
            }
        }
        for (String warning : warnings) {
            task.log("warning: " + warning + ".");
            task.metrics().count("warnings", 1);
        }
        if (!failures.isEmpty()) {
            throw new UserException(String.join("; ", failures) + ".");
        }
        Map<String, String> kept = new TreeMap<>();
        definition
                .kept()
                .forEach((expression, field) -> Optional.ofNullable(valueOf(field, results))
                        .ifPresent(value -> kept.put(expression, PreviousValues.literal(value))));
        task.report(new Finding(warnings, kept));
    }

    private static @Nullable Object valueOf(String field, Event results) {
        return results.value(results.shape().indexOf(field));
    }

    private String describe(Rule rule, Event results) {
        StringJoiner values = new StringJoiner(", ", " for ", "").setEmptyValue("");
        definition.aggregates().forEach((text, slot) -> {
            if (rule.text().contains(text)) {
                values.add(text + " = " + Values.describe(results.value(slot)));
            }
        });
        rule.previous().forEach(values::add);
        Map<String, Set<String>> examples = new LinkedHashMap<>();
        rule.examples()
                .forEach((field, label) -> Optional.ofNullable(valueOf(field, results))
                        .ifPresent(value -> examples.computeIfAbsent(label, first -> new LinkedHashSet<>())
                                .add(StringUtils.abbreviate(
                                        TextWriter.toText(value).toString(), LONGEST_EXAMPLE))));
        return "the rule \"" + rule.name() + "\", " + rule.text() + ", is not true" + values
                + examples.entrySet().stream()
                        .map(each -> ". " + each.getKey() + " " + String.join(" and ", each.getValue()))
                        .collect(Collectors.joining());
    }

    static Stream<Finding> findingsIn(List<Serializable> findings) {
        return findings.stream().filter(Finding.class::isInstance).map(Finding.class::cast);
    }

    @Override
    public List<String> warnings(List<Serializable> findings) {
        return findingsIn(findings)
                .flatMap(finding -> finding.warnings().stream())
                .map(warning -> warning + ".")
                .toList();
    }
}
