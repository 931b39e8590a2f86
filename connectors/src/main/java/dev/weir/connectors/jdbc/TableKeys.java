package dev.weir.connectors.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the key of the table that an incremental source reads, so that the user need not name it. */
final class TableKeys {
    private static final String NAME = "(?:\\w++|\"[^\"]++\")";

    /** A query of one table, in which a column that is selected under its own name is that table's. */
    private static final Pattern SIMPLE_QUERY = Pattern.compile(
            "(?is)(?!.*\\bunion\\b)select\\s+(?<list>(?:(?!\\bfrom\\b).)++)from\\s+(?<table>" + NAME + "(?:\\." + NAME
                    + ")*+)" + "(?:\\s+(?:as\\s+)?(?!where\\b|order\\b)\\w++)?(?:\\s+(?:where|order)\\b.*)?\\s*");

    private static final Pattern INNERMOST_BRACKETS = Pattern.compile("\\([^()]*+\\)");

    private TableKeys() {}

    /** The columns of the primary key, or else the incremental column if it is unique, or else none. */
    static List<String> ofTable(String written, String incremental, Session session) throws SQLException {
        QualifiedName table = QualifiedName.of(written, session);
        if (!session.exists(table)) {
            // A query may select from something that is not a table, such as a function.
            return List.of();
        }
        List<String> primaryKey = session.dialect().primaryKey(session, table);
        if (!primaryKey.isEmpty()) {
            return primaryKey;
        }
        Session.Location place = session.locate(table);
        DatabaseMetaData about = session.connection().getMetaData();
        Map<String, List<String>> uniqueIndexes = new HashMap<>();
        try (ResultSet part = about.getIndexInfo(place.catalog(), place.schema(), table.simpleName(), true, true)) {
            while (part.next()) {
                if (!part.getBoolean("NON_UNIQUE") && part.getString("FILTER_CONDITION") == null) {
                    uniqueIndexes
                            .computeIfAbsent(part.getString("INDEX_NAME"), unused -> new ArrayList<>())
                            .add(part.getString("COLUMN_NAME"));
                }
            }
        }
        return uniqueIndexes.containsValue(List.of(incremental)) ? List.of(incremental) : List.of();
    }

    /** The key of the query's one table, if the query selects its columns as they are. Any other query has no known key. */
    static List<String> ofQuery(Sql query, String incremental, Session session) throws SQLException {
        String text = query.text().replace('`', '"').strip();
        while (INNERMOST_BRACKETS.matcher(text).find()) {
            text = INNERMOST_BRACKETS.matcher(text).replaceAll(" # ");
        }
        Matcher simple = SIMPLE_QUERY.matcher(text);
        if (!simple.matches()) {
            return List.of();
        }
        Set<String> selected = Stream.of(simple.group("list").split(","))
                .map(item -> item.strip()
                        .replaceFirst("^" + NAME + "\\.", "")
                        .replace("\"", "")
                        .toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        List<String> key = ofTable(simple.group("table"), incremental, session);
        return selected.contains("*") || key.stream().allMatch(name -> selected.contains(name.toLowerCase(Locale.ROOT)))
                ? key
                : List.of();
    }
}
