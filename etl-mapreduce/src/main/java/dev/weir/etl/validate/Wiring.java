package dev.weir.etl.validate;

import static java.util.Objects.requireNonNull;

import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Port;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.Problems;
import dev.weir.values.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves each stage's {@code from}, and orders the stages so that each comes after its inputs. */
final class Wiring {
    private static final Pattern STAGE_NAME = Pattern.compile("[^.\\p{Cntrl}]+");

    private final Problems problems;
    private final Map<String, PipelineFile.StageEntry> entries = new LinkedHashMap<>();
    private final Map<String, List<Link>> links = new HashMap<>();
    private final Set<String> ordered = new LinkedHashSet<>();
    private boolean intact = true;

    /** An input and where it was named. */
    record Link(Port port, Location location) {}

    Wiring(List<PipelineFile.StageEntry> stages, Plugins plugins, Problems problems) {
        this.problems = problems;
        for (PipelineFile.StageEntry stage : stages) {
            Name name = stage.name();
            if (entries.putIfAbsent(name.text(), stage) != null) {
                fail(name.location(), "two stages are called \"" + name.text() + "\". Rename one.");
            } else if (name.text().equals(PipelineFile.ERRORS)
                    || !STAGE_NAME.matcher(name.text()).matches()) {
                fail(
                        name.location(),
                        "a stage cannot be called \"" + name.text()
                                + "\". Its name may hold no dot, and \"errors\" is the error handler's.");
            }
        }
        Optional<Name> above = Optional.empty();
        for (PipelineFile.StageEntry stage : entries.values()) {
            Plugin<?> plugin = plugins.find(stage.type().text());
            links.put(
                    stage.name().text(),
                    link(stage, plugin == null ? null : Plugins.describe(plugin).inputs(), above));
            above = Optional.of(stage.name());
        }
        entries.keySet().forEach(name -> visit(name, new ArrayList<>()));
    }

    private List<Link> link(PipelineFile.StageEntry stage, Stage.@Nullable Inputs wanted, Optional<Name> above) {
        String subject = "stage \"" + stage.name().text() + "\" ";
        List<Name> from = stage.from();
        if (from.isEmpty() && (wanted == Stage.Inputs.ONE || wanted == Stage.Inputs.ANY)) {
            from = above.map(name -> List.of(new Name(name.text(), stage.name().location())))
                    .orElse(List.of());
        }
        String need = wanted == null
                ? ""
                : switch (wanted) {
                    case ACTION -> "is an action. Put it under `after`.";
                    case NONE -> from.isEmpty() ? "" : "is a source, and takes no `from`.";
                    case ONE ->
                        from.size() == 1
                                ? ""
                                : from.isEmpty()
                                        ? "needs an input: put a source above it, or name one in `from`."
                                        : "takes one input. Bring several together with a union or a join.";
                    case ANY -> "";
                    case TWO -> from.size() == 2 ? "" : "needs two inputs, as in `from: [left, right]`.";
                    case MANY -> from.isEmpty() ? "needs its inputs, as in `from: [first, second]`." : "";
                };
        intact &= wanted != null;
        if (!need.isEmpty()) {
            fail(from.isEmpty() ? stage.name().location() : from.get(0).location(), subject + need);
            return List.of();
        }
        List<Link> found = new ArrayList<>();
        for (Name name : from) {
            Port port = Port.parse(name.text());
            if (!entries.containsKey(port.stage())) {
                fail(
                        name.location(),
                        subject + "reads \"" + port.stage() + "\", which is no stage."
                                + Suggestions.hint(port.stage(), entries.keySet()));
            }
            found.add(new Link(port, name.location()));
        }
        return found;
    }

    private void visit(String name, List<String> path) {
        if (!entries.containsKey(name) || ordered.contains(name)) {
            return;
        }
        path.add(name);
        for (Link link : links(name)) {
            int repeated = path.indexOf(link.port().stage());
            if (repeated < 0) {
                visit(link.port().stage(), path);
            } else {
                fail(
                        link.location(),
                        "these stages form a cycle: " + String.join(" reads ", path.subList(repeated, path.size()))
                                + " reads " + link.port().stage() + ". Change a `from`.");
            }
        }
        path.remove(path.size() - 1);
        ordered.add(name);
    }

    private void fail(Location location, String message) {
        intact = false;
        problems.error(location, message);
    }

    /** Whether every stage's inputs are known. If not, an output that seems unread may only be misnamed. */
    boolean isIntact() {
        return intact;
    }

    List<PipelineFile.StageEntry> ordered() {
        return ordered.stream().map(name -> requireNonNull(entries.get(name))).toList();
    }

    List<Link> links(String stage) {
        return links.getOrDefault(stage, List.of());
    }

    /** The ports that some stage reads. */
    Set<Port> read() {
        return links.values().stream().flatMap(List::stream).map(Link::port).collect(Collectors.toSet());
    }
}
