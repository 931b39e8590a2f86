package dev.weir.cli;

import dev.weir.metadata.description.Access;
import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.lineage.DatasetGraph;
import dev.weir.metadata.lineage.FieldLineage;
import dev.weir.metadata.lineage.LineageRelation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lineage as a drawing: two trees for a terminal, or a Mermaid flowchart. */
record LineageGraph(Node start, List<Edge> edges) {
    /** Past this depth a tree stops moving right, so that a long chain does not print a square of spaces. */
    private static final int MAX_INDENT = 120;

    /** @param id distinguishes the node from another with the same label */
    record Node(Object id, String label, boolean isPipeline) {}

    /** @param label may be empty */
    record Edge(Node from, Node to, String label) {}

    private record Line(Node node, String label, String indent, boolean last) {}

    static LineageGraph of(EntityId data, DatasetGraph graph) {
        List<Edge> edges = new ArrayList<>();
        for (LineageRelation relation : graph.relations()) {
            Node app = new Node(relation.app(), relation.app().name(), true);
            Node own = node(relation.data());
            String label = graph.stale().contains(relation) ? "no longer" : "";
            relation.accesses()
                    .forEach(access ->
                            edges.add(access == Access.READ ? new Edge(own, app, label) : new Edge(app, own, label)));
        }
        return new LineageGraph(node(data), edges);
    }

    static LineageGraph of(FieldLineage lineage) {
        return new LineageGraph(
                node(lineage.field()),
                Stream.concat(lineage.incoming().stream(), lineage.outgoing().stream())
                        .distinct()
                        .map(step -> new Edge(
                                node(step.from()), node(step.to()), step.app().name()))
                        .toList());
    }

    private static Node node(EntityId data) {
        return new Node(data, data.name(), false);
    }

    private static Node node(FieldId field) {
        return new Node(field, TextTable.oneLine(field.toString()), false);
    }

    String trees() {
        return tree("Upstream", Edge::to, Edge::from) + "\n\n" + tree("Downstream", Edge::from, Edge::to);
    }

    /** Each node's branches are drawn once, so cycles end and diamonds do not multiply. */
    private String tree(String title, Function<Edge, Node> near, Function<Edge, Node> far) {
        Map<Node, List<Edge>> branches = edges.stream().collect(Collectors.groupingBy(near));
        if (!branches.containsKey(start)) {
            return title + " of " + start.label() + ": nothing";
        }
        StringJoiner lines = new StringJoiner("\n");
        Set<Node> drawn = new HashSet<>();
        for (Deque<Line> pending = new ArrayDeque<>(List.of(new Line(start, "", "", true))); !pending.isEmpty(); ) {
            Line line = pending.pop();
            boolean isRoot = drawn.isEmpty();
            List<Edge> own = branches.getOrDefault(line.node(), List.of());
            boolean again = !drawn.add(line.node()) && !own.isEmpty();
            lines.add((isRoot ? title + " of " : line.indent() + (line.last() ? "└─ " : "├─ "))
                    + (line.node().isPipeline()
                            ? "[" + line.node().label() + "]"
                            : line.node().label())
                    + (line.label().isEmpty() ? "" : "  [" + line.label() + "]")
                    + (again ? " (see above)" : ""));
            String indent = isRoot || line.indent().length() > MAX_INDENT
                    ? line.indent()
                    : line.indent() + (line.last() ? "   " : "│  ");
            for (int i = own.size() - 1; i >= 0 && !again; i--) {
                pending.push(new Line(far.apply(own.get(i)), own.get(i).label(), indent, i == own.size() - 1));
            }
        }
        return lines.toString();
    }

    String mermaid() {
        Map<Node, String> ids = new LinkedHashMap<>();
        Stream.concat(Stream.of(start), edges.stream().flatMap(edge -> Stream.of(edge.from(), edge.to())))
                .forEach(node -> ids.putIfAbsent(node, "n" + ids.size()));
        StringJoiner lines = new StringJoiner("\n  ").add("flowchart LR");
        ids.forEach((node, id) -> lines.add(
                id + (node.isPipeline() ? "[" + quoted(node.label()) + "]" : "[(" + quoted(node.label()) + ")]")));
        edges.forEach(edge -> lines.add(ids.get(edge.from()) + " -->"
                + (edge.label().isEmpty() ? "" : "|" + quoted(edge.label()) + "|") + " " + ids.get(edge.to())));
        return lines.add("style n0 stroke-width:3px").toString();
    }

    /**
     * Quotes a label. Mermaid reads HTML, Markdown and its own directives in a label, so all but plain characters are written as numeric
     * codes.
     */
    private static String quoted(String label) {
        return "\""
                + Pattern.compile("[^\\p{L}\\p{N} ./_-]")
                        .matcher(label)
                        .replaceAll(found -> "#" + found.group().codePointAt(0) + ";")
                + "\"";
    }
}
