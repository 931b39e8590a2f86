package dev.weir.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table's name, split into its parts.
 *
 * @param parts the catalog and the schema if they were given, and then the table, each as the database stores it
 */
record QualifiedName(Identifiers names, List<String> parts) implements Serializable {
    /** Reads a name as a user wrote it. */
    static QualifiedName of(String written, Session session) throws SQLException {
        Identifiers names = Identifiers.of(session.connection());
        return new QualifiedName(names, names.parts(written));
    }

    /** Returns an error message if the name is empty, or so long that the database would truncate it and might find another table. */
    static Optional<String> problem(String written, Dialect dialect) {
        List<String> parts = new Identifiers("\"", false, false).parts(written);
        if (parts.isEmpty()) {
            return Optional.of("needs the name of a table.");
        }
        return parts.stream()
                .filter(part -> part.getBytes(UTF_8).length > dialect.longestName())
                .findFirst()
                .map(part -> "cannot use the name \"" + part + "\". The database keeps only the first "
                        + dialect.longestName() + " bytes of a name, so it could mean another table. Shorten it.");
    }

    String sql() {
        return parts.stream().map(names::exact).collect(Collectors.joining("."));
    }

    String simpleName() {
        return parts.get(parts.size() - 1);
    }

    /** A table of another name in the same schema. */
    QualifiedName sibling(String other) {
        return new QualifiedName(
                names,
                Stream.concat(parts.stream().limit(parts.size() - 1L), Stream.of(other))
                        .toList());
    }

    QualifiedName unqualified() {
        return new QualifiedName(names, List.of(simpleName()));
    }
}
