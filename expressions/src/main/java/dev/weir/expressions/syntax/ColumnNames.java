package dev.weir.expressions.syntax;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds where a query spells a column's name, so that the name can be replaced throughout. */
public final class ColumnNames {
    private static final Set<String> LITERALS = Set.of("null", "true", "false");

    private ColumnNames() {}

    /**
     * The query with another name in the place of each use of a column's name. That keeps its meaning, as long as the
     * new name is in use nowhere. The result is empty if it is in use, or if a use of the old name may be a member of a nested value or a unit of time.
     *
     * @param tables the names of the query's inputs
     * @throws SyntaxException if the query cannot be parsed
     */
    public static Optional<String> replace(String query, Collection<String> tables, String old, String next) {
        List<Token> tokens = Lexer.tokens(query);
        Set<Token> identifiers = QueryParser.identifiersIn(query);
        List<Token> uses = new ArrayList<>();
        for (int i = tokens.size() - 2; i >= 0; i--) {
            Token token = tokens.get(i);
            if (identifiers.contains(token) && spells(token, old)) {
                if (i >= 2 && (mayBeMember(tokens, i, tables) || mayBeUnit(tokens, i))) {
                    return Optional.empty();
                }
                uses.add(token);
            } else if (identifiers.contains(token) && spells(token, next)) {
                return Optional.empty();
            }
        }
        String plain = replace(query, uses, identifier(next));
        return Optional.of(countIdentifiers(plain, next) == uses.size() ? plain : replace(query, uses, quoted(next)));
    }

    /** @param tokens from the last in the query to the first */
    private static String replace(String query, List<Token> tokens, String spelling) {
        StringBuilder replaced = new StringBuilder(query);
        tokens.forEach(token -> replaced.replace(token.start(), token.end(), spelling));
        return replaced.toString();
    }

    /** Counts the uses of a name as an identifier. Returns -1 if the query cannot be parsed, as when the name is an SQL keyword. */
    private static long countIdentifiers(String query, String name) {
        try {
            return QueryParser.identifiersIn(query).stream()
                    .filter(token -> spells(token, name))
                    .count();
        } catch (SyntaxException e) {
            return -1;
        }
    }

    private static boolean mayBeMember(List<Token> tokens, int at, Collection<String> tables) {
        return tokens.get(at - 1).is(".") && !isTable(tokens.get(at - 2), tokens, tables);
    }

    /** Some functions of dates take a bare word as their unit, as in {@code datediff(day, a, b)}. */
    private static boolean mayBeUnit(List<Token> tokens, int at) {
        return tokens.get(at - 1).is("(")
                && tokens.get(at + 1).is(",")
                && tokens.get(at - 2).text().matches("(?i).*(date|time).*");
    }

    /** A field's name as an expression spells it. */
    public static String identifier(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*")
                        && !Parser.RESERVED.contains(name.toLowerCase(Locale.ROOT))
                        && !LITERALS.contains(name.toLowerCase(Locale.ROOT))
                ? name
                : quoted(name);
    }

    /** A name in double quotes, so that it cannot be read as anything but a name. */
    public static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static boolean spells(Token token, String name) {
        return token.isName() && token.text().equalsIgnoreCase(name);
    }

    /** Whether a name is that of an input, or follows one as its alias. */
    private static boolean isTable(Token name, List<Token> tokens, Collection<String> tables) {
        List<Token> words = tokens.stream().filter(token -> !token.is("as")).toList();
        return IntStream.range(0, words.size() - 1)
                .filter(i -> tables.stream().anyMatch(table -> spells(words.get(i), table)))
                .anyMatch(i -> spells(words.get(i), name.text()) || spells(words.get(i + 1), name.text()));
    }
}
