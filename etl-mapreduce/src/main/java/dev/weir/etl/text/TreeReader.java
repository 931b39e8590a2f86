package dev.weir.etl.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.api.plugin.Location;
import dev.weir.values.convert.JsonValues;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads YAML or JSON into a {@link Tree}. JSON has its own parser, since it may be indented with tabs, which YAML does not allow. */
public final class TreeReader {
    private static final int MAX_DEPTH = 30;
    private static final String MERGE_KEY = "<<";

    /**
     * The most values in a file. An alias counts as all the values that it expands to, so a few lines cannot ask for billions of values.
     */
    private static final int MAX_VALUES = 200_000;

    private final String text;
    private final Problems problems;
    private final Deque<Open> open = new ArrayDeque<>();
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final List<Tree> documents = new ArrayList<>();
    private int values;
    private int lastMark;
    private int lastIndex;

    private record Open(boolean mapping, Location location, String anchor, int valuesBefore, List<Tree> items) {}

    private record Anchored(Tree tree, int values) {}

    private TreeReader(Problems problems) {
        this.text = problems.text().text();
        this.problems = problems;
    }

    /** Returns the tree of the problems' text. If the text cannot be parsed, this reports the problem and returns empty. */
    public static Optional<Tree> read(Problems problems) throws IOException {
        TreeReader reader = new TreeReader(problems);
        boolean whole = problems.text().isJson() ? reader.readJson() : reader.readYaml();
        if (whole && reader.documents.size() != 1) {
            problems.error(
                    reader.documents.isEmpty()
                            ? at(0, 1)
                            : reader.documents.get(1).location(),
                    "the file must hold one document: for a pipeline, its name and stages.");
        }
        return whole ? reader.documents.stream().findFirst() : Optional.empty();
    }

    private boolean readYaml() {
        try {
            for (Event event : new Parse(LoadSettings.builder().build()).parseString(text)) {
                int start = index(event.getStartMark());
                String anchor = event instanceof NodeEvent node
                        ? node.getAnchor().map(Object::toString).orElse("")
                        : "";
                switch (event.getEventId()) {
                    case Scalar -> scalar((ScalarEvent) event, at(start, index(event.getEndMark()) - start), anchor);
                    case Alias -> alias(((AliasEvent) event).getAlias().getValue(), at(start, 1));
                    case MappingStart, SequenceStart ->
                        begin(event.getEventId() == Event.ID.MappingStart, start, anchor);
                    case MappingEnd, SequenceEnd -> end();
                    default -> {}
                }
                if (isTooLarge(start)) {
                    return false;
                }
            }
            return true;
        } catch (MarkedYamlEngineException e) {
            String advice = e.getProblem().contains("TAB")
                    ? "Indent with spaces."
                    : "Check the indentation. A value that starts with a quote or a bracket, or holds \": \", needs quotes around all of it.";
            problems.error(
                    at(index(e.getProblemMark()), 1),
                    "this is not valid YAML: " + e.getProblem().replaceAll("\\.? \\(Do not use.*", "") + ". " + advice);
        } catch (YamlEngineException e) {
            problems.error(at(0, 1), "this is not valid YAML: " + e.getMessage());
        }
        return false;
    }

    /**
     * Converts a YAML mark, which counts code points, to an index in the text. It counts on from the previous mark, so that a long file
     * does not take quadratic time.
     */
    private int index(Optional<Mark> mark) {
        int next = mark.map(Mark::getIndex).orElse(0);
        lastIndex = text.offsetByCodePoints(lastIndex, next - lastMark);
        lastMark = next;
        return lastIndex;
    }

    private void scalar(ScalarEvent event, Location location, String anchor) {
        if (event.getTag().isPresent() && !event.getTag().get().startsWith("tag:yaml.org")) {
            problems.error(
                    location, "YAML takes \"!\" for a tag. Put the value in quotes; in an expression, write \"not\".");
        }
        add(new Tree.Scalar(event.getValue(), event.isPlain(), location), anchor, values++);
    }

    private void alias(String name, Location location) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            problems.error(
                    location,
                    "YAML takes \"*" + name + "\" for an alias, and there is no such anchor. Put the value in quotes.");
        }
        values += anchored == null ? 1 : anchored.values();
        add(anchored == null ? new Tree.Scalar("*" + name, false, location) : anchored.tree(), "", values);
    }

    private boolean readJson() throws IOException {
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int start = (int) parser.currentTokenLocation().getCharOffset();
                if (token.isStructStart()) {
                    begin(token == JsonToken.START_OBJECT, start, "");
                } else if (token.isStructEnd()) {
                    end();
                } else {
                    if (!UTF_8.newEncoder().canEncode(parser.getText())) {
                        problems.error(
                                at(start, 1), "this text holds half of a surrogate pair, which is no character.");
                        return false;
                    }
                    boolean quoted = token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME;
                    add(
                            new Tree.Scalar(
                                    parser.getText(), !quoted, at(start, parser.getTextLength() + (quoted ? 2 : 0))),
                            "",
                            values++);
                }
                if (isTooLarge(start)) {
                    return false;
                }
            }
            return true;
        } catch (JsonProcessingException e) {
            problems.error(
                    at(
                            e.getLocation() == null
                                    ? 0
                                    : (int) Math.max(0, e.getLocation().getCharOffset()),
                            1),
                    JsonValues.malformed(e).reason() + ".");
            return false;
        }
    }

    private boolean isTooLarge(int index) {
        boolean large = open.size() > MAX_DEPTH || values > MAX_VALUES;
        if (large) {
            problems.error(
                    at(index, 1),
                    "the file is past the limit of " + MAX_DEPTH + " levels or " + MAX_VALUES + " values.");
        }
        return large;
    }

    private void begin(boolean mapping, int start, String anchor) {
        open.push(new Open(mapping, at(start, 1), anchor, values++, new ArrayList<>()));
    }

    private void end() {
        Open ended = open.pop();
        add(
                ended.mapping() ? mapping(ended) : new Tree.Sequence(ended.items(), ended.location()),
                ended.anchor(),
                ended.valuesBefore());
    }

    /** A mapping's own keys win over those that it merges, and an earlier merged mapping over a later one. */
    private Map<String, Tree.Entry> merged(Map<String, Tree.Entry> own) {
        Tree.Entry merge = own.get(MERGE_KEY);
        if (merge == null || !merge.key().plain()) {
            return own;
        }
        Map<String, Tree.Entry> all = new LinkedHashMap<>();
        own.forEach((key, entry) -> {
            if (!key.equals(MERGE_KEY)) {
                all.put(key, entry);
                return;
            }
            for (Tree source : entry.value() instanceof Tree.Sequence list ? list.items() : List.of(entry.value())) {
                if (source instanceof Tree.Mapping mapping) {
                    mapping.entries().forEach(all::putIfAbsent);
                } else {
                    problems.error(entry.key().location(), "`<<` merges keys and values, as in `<<: *defaults`.");
                }
            }
        });
        return all;
    }

    private Tree mapping(Open ended) {
        Map<String, Tree.Entry> entries = new LinkedHashMap<>();
        for (int i = 0; i < ended.items().size(); i += 2) {
            if (!(ended.items().get(i) instanceof Tree.Scalar key)) {
                problems.error(
                        ended.items().get(i).location(), "a key must be text. If this is one, put it in quotes.");
            } else if (entries.putIfAbsent(
                            key.text(), new Tree.Entry(key, ended.items().get(i + 1)))
                    != null) {
                problems.error(key.location(), "the key \"" + key.text() + "\" comes twice. Remove one.");
            }
        }
        return new Tree.Mapping(merged(entries), ended.location());
    }

    private void add(Tree tree, String anchor, int valuesBefore) {
        if (!anchor.isEmpty()) {
            anchors.put(anchor, new Anchored(tree, values - valuesBefore));
        }
        (open.isEmpty() ? documents : open.element().items()).add(tree);
    }

    private static Location at(int index, int length) {
        return new Location(index, "", length);
    }
}
