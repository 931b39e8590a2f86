package dev.weir.service.editing;

import dev.weir.api.io.Connector;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.etl.plugins.Plugins;
import java.util.Optional;
import java.util.Set;

/** What an editor may take for granted about the built-in stage types. It assumes none of this of any other type. */
public final class StageRules {
    /**
     * The stage types that use a field's name only to find the field. An {@code unpivot} or a script, by contrast, sees the name itself.
     */
    private static final Set<String> INDIFFERENT_TO_NAMES = Set.of(
            "assert",
            "check",
            "dedup",
            "derive",
            "distinct",
            "drop",
            "explode",
            "fill-missing",
            "filter",
            "grok",
            "group-by",
            "join",
            "limit",
            "lookup",
            "parse-csv",
            "parse-json",
            "pivot",
            "query",
            "rename",
            "route",
            "select",
            "sort",
            "union",
            "window");

    /** The properties in which each entry concerns one output field, and affects neither other values nor which records come out. */
    private static final Set<String> SEPARATE_ENTRIES = Set.of(
            "derive.fields",
            "drop.fields",
            "rename.fields",
            "fill-missing.fields",
            "select.fields",
            "window.fields",
            "group-by.aggregates");

    /** The stage types that pass on the fields which they do not name, and so do nothing once their last entry is removed. */
    private static final Set<String> PASSING = Set.of("derive", "drop", "rename", "fill-missing", "window");

    private StageRules() {}

    public static boolean isIndifferentToNames(String type) {
        return INDIFFERENT_TO_NAMES.contains(type);
    }

    public static boolean hasSeparateEntries(String type, String property) {
        return SEPARATE_ENTRIES.contains(type + "." + property);
    }

    public static boolean passesOtherFields(String type) {
        return PASSING.contains(type);
    }

    /** Whether a property is a whole SQL query, whose tables are the stage's inputs. */
    public static boolean isQuery(String type, String property) {
        return type.equals("query") && property.equals("sql");
    }

    /** The property that maps the names which a stage's query uses to the stage's inputs, if its type has one. */
    public static Optional<String> inputNames(String type) {
        return type.equals("query") ? Optional.of("tables") : Optional.empty();
    }

    /** Whether a property's default is so seldom what is wanted that an editor asks for it when the stage is added. */
    static boolean isAskedFor(String type, String property) {
        return Set.of("write-file", "train").contains(type) && property.equals("mode");
    }

    /**
     * Returns a stage type's role: {@code source}, {@code transform}, {@code gate} or {@code sink}. A gate checks its input and has no
     * output.
     */
    static String roleOf(Plugin<?> plugin) {
        Stage stage = Plugins.describe(plugin);
        if (stage.inputs() == Stage.Inputs.NONE) {
            return "source";
        } else if (plugin instanceof Connector || stage.type().startsWith("write-")) {
            return "sink";
        }
        return stage.type().equals("assert") ? "gate" : "transform";
    }
}
