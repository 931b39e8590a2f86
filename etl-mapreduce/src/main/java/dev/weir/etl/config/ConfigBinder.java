package dev.weir.etl.config;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a configuration record from part of a pipeline file's {@link Tree}.
 *
 * @param subject what the error messages start with, such as {@code stage "late"}
 * @param localFiles resolves the value of each {@link Property.Reach#LOCAL_FILE} property to the path that the record gets
 */
public record ConfigBinder(
        String subject, Parameters parameters, Problems problems, Function<Tree.Scalar, String> localFiles) {
    /** Creates a binder that substitutes parameters in the paths of local files, and does not otherwise resolve those paths. */
    public ConfigBinder(String subject, Parameters parameters, Problems problems) {
        this(subject, parameters, problems, parameters::substitute);
    }
    /** Returns the bound record. If a property is missing or invalid, this reports the problem and returns empty. */
    public <C extends Record> Optional<C> bind(Class<C> configuration, Tree.Mapping properties) {
        return bind(configuration, properties, Map.of());
    }

    /**
     * @param trusted additional properties from the administrator, which are exempt from the confinement checks
     */
    public <C extends Record> Optional<C> bind(
            Class<C> configuration, Tree.Mapping properties, Map<String, Tree.Entry> trusted) {
        List<PropertySpec> specs = PropertySpec.of(configuration);
        List<String> names = specs.stream().map(PropertySpec::name).toList();
        long before = problems.count(Problems.Severity.ERROR);
        Set<String> misspelt = new HashSet<>();
        properties.entries().forEach((name, entry) -> {
            if (!names.contains(name)) {
                Suggestions.nearest(name, names).ifPresent(misspelt::add);
                fail(entry.key(), "has no property \"" + name + "\"." + Suggestions.hint(name, names));
            }
        });
        List<@Nullable Object> arguments = new ArrayList<>();
        for (PropertySpec spec : specs) {
            Optional<Tree> given = properties.get(spec.name()).filter(tree -> !isLeftOut(tree, spec));
            given.ifPresent(tree -> checkReach(spec, tree));
            given = given.or(() -> Optional.ofNullable(trusted.get(spec.name())).map(Tree.Entry::value));
            if (given.isEmpty() && spec.isRequired() && !misspelt.contains(spec.name())) {
                fail(
                        properties,
                        "needs the property \"" + spec.name() + "\". "
                                + spec.annotation().value());
            }
            arguments.add(
                    given.isPresent()
                            ? property(spec, given.get())
                            : spec.isRequired() ? null : fallback(spec, properties.location()));
        }
        return problems.count(Problems.Severity.ERROR) > before || arguments.contains(null)
                ? Optional.empty()
                : Optional.of(construct(configuration, arguments));
    }

    private void checkReach(PropertySpec spec, Tree given) {
        Property.Reach reach = spec.annotation().reach();
        if (reach == Property.Reach.NOTHING || parameters.confinement().isEmpty()) {
            return;
        }
        if (reach != Property.Reach.FILES) {
            fail(given, "has \"" + spec.name() + "\", which " + Confinement.RESERVED + ".");
            return;
        }
        for (Tree path : items(given)) {
            try {
                if (path instanceof Tree.Scalar scalar) {
                    parameters.confinement().get().require(parameters.substitute(scalar), parameters.configuration());
                }
            } catch (UserException | IOException e) {
                fail(path, String.valueOf(e.getMessage()));
            }
        }
    }

    /** Whether a property counts as omitted. For a required property, an explicit {@code null} is taken as the text "null". */
    private static boolean isLeftOut(Tree tree, PropertySpec spec) {
        return tree.isNull()
                && (!spec.isRequired() || ((Tree.Scalar) tree).text().isEmpty());
    }

    private @Nullable Object fallback(PropertySpec spec, Location location) {
        Class<?> raw = PropertySpec.raw(spec.type());
        return raw == Optional.class
                ? Optional.empty()
                : raw == List.class
                        ? List.of()
                        : raw == Map.class
                                ? Map.of()
                                : property(
                                        spec, new Tree.Scalar(spec.annotation().fallback(), true, location));
    }

    private @Nullable Object property(PropertySpec spec, Tree given) {
        Object value = value(spec, spec.type(), given);
        if (spec.isRequired() && (List.of().equals(value) || Map.of().equals(value))) {
            return fail(given, "needs at least one entry in \"" + spec.name() + "\".");
        }
        return value;
    }

    private @Nullable Object value(PropertySpec spec, Type type, Tree tree) {
        Class<?> raw = PropertySpec.raw(type);
        if (raw == Optional.class) {
            return Optional.ofNullable(value(spec, PropertySpec.argument(type, 0), tree));
        } else if (raw == List.class && !(tree instanceof Tree.Mapping)) {
            return items(tree).stream()
                    .map(item -> value(spec, PropertySpec.argument(type, 0), item))
                    .toList();
        } else if (raw == Map.class
                && (tree instanceof Tree.Mapping || spec.annotation().mayBeList())) {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            BiConsumer<Tree, Tree> put = (key, value) -> map.put(
                    value(spec, PropertySpec.argument(type, 0), key),
                    value(spec, PropertySpec.argument(type, 1), value));
            if (tree instanceof Tree.Mapping mapping) {
                mapping.entries().values().forEach(entry -> put.accept(entry.key(), entry.value()));
            } else {
                items(tree).forEach(item -> put.accept(item, item));
            }
            return map;
        } else if (isBlock(raw)) {
            return tree instanceof Tree.Mapping block
                    ? bind(raw.asSubclass(Record.class), block).orElse(null)
                    : fail(
                            tree,
                            "needs keys and values in \"" + spec.name() + "\": "
                                    + PropertySpec.of(raw.asSubclass(Record.class)).stream()
                                            .map(PropertySpec::name)
                                            .collect(Collectors.joining(", "))
                                    + ".");
        } else if (tree instanceof Tree.Scalar scalar && raw != List.class && raw != Map.class) {
            return raw == Expression.class
                    ? new Expression(scalar.text(), scalar.location())
                    : scalar(spec, raw, scalar);
        }
        String wanted = raw == List.class || raw == Map.class ? "a " + PropertySpec.describe(type) : "a single value";
        return fail(tree, "needs " + wanted + " here, in \"" + spec.name() + "\".");
    }

    /** Whether the type is a nested configuration record, all of whose components are properties. */
    private static boolean isBlock(Class<?> type) {
        return type != Name.class
                && type != Expression.class
                && type.isRecord()
                && Stream.of(type.getRecordComponents()).allMatch(part -> part.isAnnotationPresent(Property.class));
    }

    /** Returns the items of a list. A single value is treated as a list of one item. */
    private static List<Tree> items(Tree tree) {
        return tree instanceof Tree.Sequence sequence ? sequence.items() : List.of(tree);
    }

    private @Nullable Object scalar(PropertySpec spec, Class<?> raw, Tree.Scalar scalar) {
        String text = spec.annotation().reach() == Property.Reach.LOCAL_FILE
                        && parameters.confinement().isEmpty()
                ? localFiles.apply(scalar)
                : parameters.substitute(scalar);
        if (raw == String.class || raw == Name.class) {
            return raw == Name.class ? new Name(text, scalar.location()) : text;
        } else if (raw == long.class || raw == Long.class) {
            return text.matches("[0-9]{1,19}") && new BigInteger(text).bitLength() < Long.SIZE
                    ? Long.valueOf(text)
                    : fail(scalar, "needs a whole number, 0 or more, as its " + spec.name() + ".");
        } else if (raw == double.class || raw == Double.class) {
            return text.matches("-?([0-9]{1,30}(\\.[0-9]{0,30})?|\\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?")
                    ? Double.valueOf(text)
                    : fail(scalar, "needs a number, such as 0.25, as its " + spec.name() + ".");
        } else if (raw == Duration.class) {
            Optional<Duration> time = Durations.parse(text);
            return time.isPresent()
                    ? time.get()
                    : fail(scalar, "needs " + Durations.RULE + " as its " + spec.name() + ".");
        } else if (raw == boolean.class || raw.isEnum()) {
            List<String> choices = raw.isEnum() ? PropertySpec.choices(raw) : List.of("false", "true");
            int choice = choices.indexOf(text.toLowerCase(Locale.ROOT));
            if (choice < 0) {
                return fail(
                        scalar,
                        "cannot have \"" + text + "\" as its " + spec.name() + "." + Suggestions.hint(text, choices));
            }
            return raw.isEnum() ? raw.getEnumConstants()[choice] : Boolean.valueOf(choice == 1);
        } else if (raw != dev.weir.api.schema.Type.class) {
            return fail(
                    scalar,
                    "has a plugin that declares " + spec.name() + " as " + raw.getSimpleName()
                            + ", which no pipeline file can give. For a number, use long or double.");
        }
        try {
            return dev.weir.api.schema.Type.parse(text);
        } catch (UserException e) {
            boolean cut = text.contains("(") && !text.contains(")");
            return fail(
                    scalar,
                    "has a bad type: "
                            + (cut
                                    ? "inside { }, YAML ends a value at a comma, so put the type in quotes."
                                    : e.reason()));
        }
    }

    private @Nullable Object fail(Tree tree, String message) {
        problems.error(tree.location(), subject + " " + message);
        return null;
    }

    private static <C extends Record> C construct(Class<C> configuration, List<@Nullable Object> arguments) {
        try {
            Constructor<C> constructor =
                    configuration.getDeclaredConstructor(Stream.of(configuration.getRecordComponents())
                            .map(RecordComponent::getType)
                            .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(arguments.toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot build " + configuration, e);
        }
    }
}
