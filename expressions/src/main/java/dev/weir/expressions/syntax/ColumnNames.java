package dev.weir.expressions.syntax;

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
     * new name is in use nowhere. The result is empty if it is in use, or if a use of the old name may be a member of a
     * nested value.
     *
     * @param tables the names of the query's inputs
     * @throws SyntaxException if the query cannot be cut into tokens
     */
    public static Optional<String> replace(String query, Collection<String> tables, String old, String next) {
        List<Token> tokens = Lexer.tokens(query);
        StringBuilder replaced = new StringBuilder(query);
        for (int i = tokens.size() - 2; i >= 0; i--) {
            Token token = tokens.get(i);
            if (spells(token, old) && !tokens.get(i + 1).is("(")) {
                if (i >= 2 && tokens.get(i - 1).is(".") && !isTable(tokens.get(i - 2), tokens, tables)) {
                    return Optional.empty();
                }
                replaced.replace(token.start(), token.end(), identifier(next));
            } else if (spells(token, next)) {
                return Optional.empty();
            }
        }
        return Optional.of(replaced.toString());
    }

    /** A field's name as an expression spells it. */
    public static String identifier(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*")
                        && !Parser.RESERVED.contains(name.toLowerCase(Locale.ROOT))
                        && !LITERALS.contains(name.toLowerCase(Locale.ROOT))
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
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
