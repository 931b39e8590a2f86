package dev.weir.service.deploy;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.values.Suggestions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What an import is told about the datasets that an export defines. Those definitions lead to the data of the namespace that the
 * export came from, so another namespace takes none of them until it is told to.
 *
 * @param origin the namespace that the export came from, or empty if it does not say
 * @param paths for some datasets, the path that takes the place of the export's
 * @param accepted the datasets that are to read what the export says
 */
public record Bindings(String origin, Map<String, String> paths, Set<String> accepted) {
    private static final String PATH = "path";

    /** An import was refused, since it was not told what some datasets are to read. */
    public static final class UnboundException extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient Map<String, Object> definitions;

        private UnboundException(String message, Map<String, Object> definitions) {
            super(message);
            this.definitions = definitions;
        }

        /** Returns the export's definition of each unbound dataset, by name. */
        public Map<String, Object> definitions() {
            return definitions;
        }
    }

    /**
     * The definitions to add to a namespace.
     *
     * @param lacking the export's definitions of the datasets that the namespace does not have
     */
    Map<String, Object> apply(String namespace, Set<String> exported, Map<String, Object> lacking) {
        Stream.concat(paths.keySet().stream(), accepted.stream())
                .forEach(name -> requireBindable(name, exported, lacking));
        Map<String, Object> unbound = new TreeMap<>(lacking);
        unbound.keySet().removeIf(name -> paths.containsKey(name) || accepted.contains(name));
        if (!origin.equals(namespace) && !unbound.isEmpty()) {
            throw new UnboundException(describe(unbound), unbound);
        }
        Map<String, Object> bound = new TreeMap<>(lacking);
        paths.forEach((name, path) -> {
            Map<Object, Object> definition = new LinkedHashMap<>((Map<?, ?>) requireNonNull(lacking.get(name)));
            if (definition.replace(PATH, SourceDefinition.literal(path)) == null) {
                throw new UserException("The dataset \"" + name
                        + "\" has no path to bind. Define it in this namespace first, or accept it.");
            }
            bound.put(name, definition);
        });
        return bound;
    }

    private void requireBindable(String name, Set<String> exported, Map<String, Object> lacking) {
        if (!exported.contains(name)) {
            throw new UserException(
                    "The export defines no dataset \"" + name + "\"." + Suggestions.hint(name, exported));
        } else if (!lacking.containsKey(name)) {
            throw new UserException("The namespace has a dataset \"" + name
                    + "\" already, and an import never changes one. Leave it out, or delete it first.");
        } else if (paths.containsKey(name)
                && (accepted.contains(name) || paths.get(name).isBlank())) {
            throw new UserException("Either give the dataset \"" + name + "\" a path, or accept the export's.");
        }
    }

    private String describe(Map<String, Object> unbound) {
        StringBuilder message = new StringBuilder("Nothing was imported, since the app would read the data of "
                + (origin.isEmpty() ? "another namespace" : "the namespace \"" + origin + "\"")
                + " through these datasets:\n");
        unbound.forEach((name, definition) -> {
            Map<?, ?> source = new LinkedHashMap<>((Map<?, ?>) definition);
            source.keySet().removeAll(Set.of("schema", "description"));
            message.append("  ")
                    .append(name)
                    .append(": ")
                    .append(source.containsKey(PATH) ? source.get(PATH) : source)
                    .append('\n');
        });
        return message
                + "Give each its own path with `--bind NAME=PATH`, keep the export's with `--accept NAME`, or define it in this namespace first."
                + " Over REST, add `bind` or `accept` to the export.";
    }
}
