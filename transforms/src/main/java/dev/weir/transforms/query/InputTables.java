package dev.weir.transforms.query;

import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.syntax.Query;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The names under which a query sees its stage's inputs. */
final class InputTables {

    private InputTables() {}

    /**
     * Maps each table name to the position of its input. An input has the name that {@code from} gives it. It also has its port's name
     * alone, and its stage's name alone, unless another input shares that name.
     *
     * @param more further table names, each mapped to the name of its input
     */
    static Map<String, Integer> of(Map<Name, Name> more, StageContext context) {
        List<String> ports = context.inputPorts();
        Map<String, Integer> names = new LinkedHashMap<>();
        more.forEach((name, input) -> {
            if (ports.contains(input.text())) {
                names.put(name.text(), ports.indexOf(input.text()));
            } else {
                context.error(
                        input.location(),
                        "has no input \"" + input.text() + "\"." + Suggestions.hint(input.text(), ports));
            }
        });
        ports.forEach(port -> names.putIfAbsent(port, ports.indexOf(port)));
        List<String> last = ports.stream()
                .map(port -> port.substring(port.indexOf('.') + 1))
                .toList();
        for (List<String> shorter : List.of(last, context.inputNames())) {
            shorter.stream()
                    .filter(name -> Collections.frequency(shorter, name) == 1)
                    .forEach(name -> names.putIfAbsent(name, shorter.indexOf(name)));
        }
        return names;
    }

    /** The input with exactly this name or, failing that, the only one whose name differs in letter case. */
    static OptionalInt find(String name, Map<String, Integer> tables) {
        int[] found = tables.entrySet().stream()
                .filter(table -> tables.containsKey(name)
                        ? table.getKey().equals(name)
                        : table.getKey().equalsIgnoreCase(name))
                .mapToInt(Map.Entry::getValue)
                .distinct()
                .toArray();
        return found.length == 1 ? OptionalInt.of(found[0]) : OptionalInt.empty();
    }

    /**
     * Adds an input to the stage for each table that the query names as {@code database.table} and that is not already an input. A name
     * with no database is looked up only if the stage names a metastore, so that a misspelt input never reads a table by chance.
     */
    static void addFromMetastore(
            List<Query.Named> used, QueryStage.Config config, Map<String, Integer> tables, QueryContext context)
            throws IOException {
        boolean isNamed = config.metastore().isPresent() || config.connection().isPresent();
        for (Query.Named table : used) {
            String name = table.name().text();
            boolean isOfInput = context.stage().inputNames().contains(name.split("\\.", -1)[0]);
            if (!table.isPath()
                    && (isNamed || (name.contains(".") && !isOfInput))
                    && find(name, tables).isEmpty()) {
                Map<String, Object> properties = new HashMap<>(Map.of("table", SourceDefinition.literal(name)));
                config.metastore().ifPresent(address -> properties.put("metastore", SourceDefinition.literal(address)));
                config.connection()
                        .ifPresent(connection -> properties.put("connection", SourceDefinition.literal(connection)));
                Schema unused = context.stage()
                        .addInput(new Name(name, context.locate(table.name().span())), "read-table", properties);
                tables.put(name, context.stage().inputs().size() - 1);
            }
        }
    }
}
