package dev.weir.metadata.entity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.values.Names;
import dev.weir.values.convert.Values;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One thing in the catalog.
 *
 * @param parts its name; for a program its app, type and name, for a view its stream and name, and for an artifact its
 *     name and version
 */
public record EntityId(String namespace, EntityType type, List<String> parts) {
    public static final String WORKFLOWS = "workflows";
    public static final String MAPREDUCE = "mapreduce";

    private static final char BETWEEN = '\1';

    /** @throws UserException if a part cannot be a name */
    public EntityId {
        for (String part : parts) {
            if (!Names.isValid(part)) {
                throw new UserException(
                        Values.describe(Text.lenient(part)) + " cannot be a name, which is " + Names.RULE + ".");
            }
        }
    }

    public static EntityId app(String namespace, String name) {
        return new EntityId(namespace, EntityType.APP, List.of(name));
    }

    public static EntityId dataset(String namespace, String name) {
        return new EntityId(namespace, EntityType.DATASET, List.of(name));
    }

    /** A program of this app. */
    public EntityId program(String programType, String name) {
        return new EntityId(namespace, EntityType.PROGRAM, List.of(name(), programType, name));
    }

    /** The program that stands for the whole of this app. */
    public EntityId workflow() {
        return program(WORKFLOWS, "main");
    }

    /** The entity that the decoded parts of a path name, such as {@code datasets, orders}. */
    public static Optional<EntityId> ofPath(String namespace, List<String> path) {
        String shape = path.size() == 2 ? path.get(0) : path.size() == 4 ? path.get(0) + "/" + path.get(2) : "";
        return Optional.ofNullable(
                switch (shape) {
                    case "apps" -> app(namespace, path.get(1));
                    case "datasets" -> dataset(namespace, path.get(1));
                    case "streams" -> new EntityId(namespace, EntityType.STREAM, List.of(path.get(1)));
                    case "apps/" + WORKFLOWS, "apps/" + MAPREDUCE ->
                        app(namespace, path.get(1)).program(path.get(2), path.get(3));
                    case "streams/views" -> new EntityId(namespace, EntityType.VIEW, List.of(path.get(1), path.get(3)));
                    case "artifacts/versions" ->
                        new EntityId(namespace, EntityType.ARTIFACT, List.of(path.get(1), path.get(3)));
                    default -> null;
                });
    }

    /** Returns the last part of the entity's path, which for an artifact is its version. */
    public String name() {
        return parts.get(parts.size() - 1);
    }

    /** A program's app or a view's stream. */
    public Optional<EntityId> parent() {
        return type == EntityType.PROGRAM || type == EntityType.VIEW
                ? Optional.of(new EntityId(
                        namespace, type == EntityType.VIEW ? EntityType.STREAM : EntityType.APP, parts.subList(0, 1)))
                : Optional.empty();
    }

    /** Its path in its namespace, as part of a URL. */
    public String path() {
        return path(part -> URLEncoder.encode(part, UTF_8).replace("+", "%20"));
    }

    private String path(UnaryOperator<String> spell) {
        String first = spell.apply(parts.get(0));
        String last = spell.apply(name());
        return switch (type) {
            case APP, DATASET, STREAM -> type + "s/" + first;
            case PROGRAM -> "apps/" + first + "/" + parts.get(1) + "/" + last;
            case VIEW -> "streams/" + first + "/views/" + last;
            case ARTIFACT -> "artifacts/" + first + "/versions/" + last;
        };
    }

    /** Returns the text that identifies the entity, within its namespace, in the keys of table rows. */
    public String key() {
        return type.letter() + String.join(String.valueOf(BETWEEN), parts);
    }

    /** What the keys of an app's programs or of a stream's views start with. */
    public Optional<String> childrenPrefix() {
        return type == EntityType.APP || type == EntityType.STREAM
                ? Optional.of(
                        (type == EntityType.APP ? EntityType.PROGRAM : EntityType.VIEW).letter() + name() + BETWEEN)
                : Optional.empty();
    }

    public static EntityId ofKey(String namespace, String key) {
        EntityType type = Stream.of(EntityType.values())
                .filter(each -> each.letter() == key.charAt(0))
                .findFirst()
                .orElseThrow();
        return new EntityId(namespace, type, List.of(key.substring(1).split(String.valueOf(BETWEEN))));
    }

    /** Its path as the command line takes it. */
    @Override
    public String toString() {
        return path(UnaryOperator.identity());
    }
}
