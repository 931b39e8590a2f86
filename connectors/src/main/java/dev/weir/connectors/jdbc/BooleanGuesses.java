package dev.weir.connectors.jdbc;

import dev.weir.api.plugin.Guessing;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The integer columns that are read as booleans, because the database stores its booleans that way. If one turns out to hold a number other
 * than 0 or 1, the run starts another round and reads it as numbers.
 *
 * @param guessed the columns that are read as booleans
 * @param disproved the columns in which an earlier round found other numbers
 */
record BooleanGuesses(Set<String> guessed, Set<String> disproved) implements Serializable {
    /** @param declared the columns whose types the user has given */
    static BooleanGuesses of(SourceRows rows, Set<String> declared, Optional<Serializable> learned) {
        Set<String> disproved =
                learned.map(earlier -> ((BooleanGuesses) earlier).disproved).orElse(Set.of());
        return new BooleanGuesses(
                rows.columns().stream()
                        .filter(rows.database().dialect()::usuallyHoldsBooleans)
                        .map(JdbcColumn::name)
                        .filter(name -> !declared.contains(name) && !disproved.contains(name))
                        .collect(Collectors.toUnmodifiableSet()),
                disproved);
    }

    Optional<Guessing.Revision> revise(Set<String> notBooleans) {
        Set<String> all = new HashSet<>(disproved);
        all.addAll(notBooleans);
        return notBooleans.stream()
                .sorted()
                .findFirst()
                .map(name -> new Guessing.Revision(
                        new BooleanGuesses(Set.of(), all),
                        "\"" + name + "\" holds other numbers than 0 and 1, so it is not a boolean",
                        false));
    }
}
