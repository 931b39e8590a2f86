package dev.weir.service.editing.rename;

import dev.weir.api.io.Marked;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Plugin;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.text.Tree;
import dev.weir.expressions.syntax.ColumnNames;
import dev.weir.expressions.syntax.SyntaxException;
import dev.weir.service.editing.StageRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Puts a field's new name in the properties of one stage that the field reaches. */
record StageRewriter(
        PlannedStage stage, PipelineFile.StageEntry entry, Plugin<?> plugin, FieldRoute route, String next) {

    /** The stage with its new properties, and the edits that make them. */
    record Rewritten(PipelineFile.StageEntry entry, List<RenamePlan.Edit> edits) {}

    /** Returns the rewritten stage, or empty if the new name might change what the stage does in a way that its plan would not show. */
    Optional<Rewritten> rewrite() {
        if (entry.origin().isPresent() || seesTheName()) {
            return Optional.empty();
        }
        List<RenamePlan.Edit> edits = new ArrayList<>();
        Map<String, Tree.Entry> properties =
                new LinkedHashMap<>(entry.properties().entries());
        for (PropertySpec property : PropertySpec.of(plugin.configuration())) {
            Tree.Entry written = properties.get(property.name());
            if (written == null) {
                continue;
            }
            Optional<Tree> value = Optional.of(written.value());
            if (StageRules.isQuery(stage.type(), property.name()) && written.value() instanceof Tree.Scalar sql) {
                value = inQuery(sql.text()).map(text -> edit(sql, text, property, edits));
            } else {
                value = value.map(tree -> rewrite(tree, property, edits));
            }
            if (value.isEmpty()) {
                return Optional.empty();
            }
            properties.put(property.name(), new Tree.Entry(written.key(), value.get()));
        }
        return Optional.of(new Rewritten(
                new PipelineFile.StageEntry(
                        entry.name(),
                        entry.type(),
                        entry.from(),
                        new Tree.Mapping(properties, entry.properties().location())),
                edits));
    }

    /**
     * Returns whether the stage's result may depend on the field's name. That includes a gate with a mark, which stores the last run's
     * values under the texts of its rules.
     */
    private boolean seesTheName() {
        Set<FieldFlow.Input> incoming = route.incoming(stage);
        boolean uses = !Collections.disjoint(incoming, stage.plan().flow().reads())
                || !Collections.disjoint(incoming, stage.usage().named());
        return uses
                && !stage.isSink()
                && (!StageRules.isIndifferentToNames(stage.type()) || stage.operator() instanceof Marked);
    }

    /**
     * Returns the query with the field renamed, or empty if that is not safe. The name is replaced throughout, so it must not also be the
     * name of another field of any input.
     */
    private Optional<String> inQuery(String sql) {
        Set<FieldFlow.Input> incoming = route.incoming(stage);
        String old = incoming.iterator().next().field();
        for (int input = 0; input < stage.inputSchemas().size(); input++) {
            for (String name : stage.inputSchemas().get(input).names()) {
                if (name.equalsIgnoreCase(old) != incoming.contains(new FieldFlow.Input(input, name))) {
                    return Optional.empty();
                }
            }
        }
        try {
            return ColumnNames.replace(
                    sql, stage.inputs().stream().map(Port::stage).toList(), old, next);
        } catch (SyntaxException unfinished) {
            return Optional.empty();
        }
    }

    private Tree rewrite(Tree tree, PropertySpec property, List<RenamePlan.Edit> edits) {
        if (tree instanceof Tree.Sequence list) {
            return new Tree.Sequence(
                    list.items().stream()
                            .map(item -> rewrite(item, property, edits))
                            .toList(),
                    list.location());
        } else if (tree instanceof Tree.Mapping map) {
            Map<String, Tree.Entry> entries = new LinkedHashMap<>();
            for (Tree.Entry each : map.entries().values()) {
                String name = setsTheField(each.key().text(), property)
                        ? SourceDefinition.literal(next)
                        : respell(each.key(), false);
                // If the map already has the new key, the old key stays, so the stage's plan shows that the rename did
                // not reach it.
                Tree.Scalar key =
                        map.entries().containsKey(name) ? each.key() : edit(each.key(), name, property, edits);
                entries.put(key.text(), new Tree.Entry(key, rewrite(each.value(), property, edits)));
            }
            return new Tree.Mapping(entries, map.location());
        }
        Tree.Scalar scalar = (Tree.Scalar) tree;
        return edit(scalar, respell(scalar, property.kind().equals("expression")), property, edits);
    }

    /** Returns whether a map key sets the field instead of reading it. Such a key gives the field a new value or, in a sink, a type. */
    private boolean setsTheField(String key, PropertySpec property) {
        return stage.isSink()
                ? property.name().equals("schema")
                        && route.incoming(stage).stream()
                                .anyMatch(field -> field.field().equalsIgnoreCase(key))
                : StageRules.hasSeparateEntries(stage.type(), property.name())
                        && route.outgoing(stage).filter(key::equalsIgnoreCase).isPresent();
    }

    /**
     * Returns the value with each reference to the field renamed. It works from the end, so that a replacement shifts no remaining offset.
     */
    private String respell(Tree.Scalar scalar, boolean isExpression) {
        Map<Integer, String> uses = new TreeMap<>(Comparator.reverseOrder());
        stage.usage().references().stream()
                .filter(reference ->
                        reference.location().index() == scalar.location().index() && isToTheField(reference))
                .forEach(reference ->
                        uses.put(Math.max(0, reference.location().skipped().length() - 1), reference.field()));
        StringBuilder text = new StringBuilder(scalar.text());
        uses.forEach((offset, old) -> (isExpression
                        ? Stream.of(old, ColumnNames.quoted(old), '`' + old + '`')
                        : Stream.of(old))
                .filter(spelling -> scalar.text().regionMatches(true, offset, spelling, 0, spelling.length()))
                .findFirst()
                .ifPresent(spelling -> text.replace(
                        offset,
                        offset + spelling.length(),
                        SourceDefinition.literal(isExpression ? ColumnNames.identifier(next) : next))));
        return text.toString();
    }

    private boolean isToTheField(PlannedStage.Reference reference) {
        Set<FieldFlow.Input> incoming = route.incoming(stage);
        return reference.input() >= 0
                ? incoming.contains(new FieldFlow.Input(reference.input(), reference.field()))
                : route.outgoing(stage)
                        .orElse(incoming.iterator().next().field())
                        .equals(reference.field());
    }

    private Tree.Scalar edit(Tree.Scalar scalar, String text, PropertySpec property, List<RenamePlan.Edit> edits) {
        if (text.equals(scalar.text())) {
            return scalar;
        }
        edits.add(new RenamePlan.Edit(
                stage.name(), property.name(), scalar.location().index(), scalar.text(), text));
        return new Tree.Scalar(text, false, scalar.location());
    }
}
