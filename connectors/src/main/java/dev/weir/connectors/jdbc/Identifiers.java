package dev.weir.connectors.jdbc;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Quotes and parses SQL identifiers by a database's rules, so that a name is never interpreted as code. */
record Identifiers(String quote, boolean lowerCase, boolean upperCase) implements Serializable {
    private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")++)\"|[^.]++");

    static Identifiers of(Connection connection) throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        return new Identifiers(
                about.getIdentifierQuoteString().strip(),
                about.storesLowerCaseIdentifiers(),
                about.storesUpperCaseIdentifiers());
    }

    String exact(String name) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    String list(Stream<String> names) {
        return names.map(this::exact).collect(Collectors.joining(", "));
    }

    /** Splits a table's name at its dots. Parts that are not in double quotes are folded to the letter case that the database stores. */
    List<String> parts(String table) {
        return PART.matcher(table)
                .results()
                .map(part -> part.group(1) != null
                        ? part.group(1).replace("\"\"", "\"")
                        : lowerCase
                                ? part.group().toLowerCase(Locale.ROOT)
                                : upperCase ? part.group().toUpperCase(Locale.ROOT) : part.group())
                .toList();
    }
}
