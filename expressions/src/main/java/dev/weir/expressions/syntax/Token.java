package dev.weir.expressions.syntax;

import java.util.Locale;
import java.util.Set;

/**
 * A word, a literal or a symbol of an expression.
 *
 * @param text as written, but without quotes or a parameter's braces
 */
record Token(Kind kind, String text, int start, int end) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        TEXT,
        NUMBER,
        PARAMETER,
        SYMBOL,
        END
    }

    /** Whether this is the symbol, or the word in any letter case. */
    boolean is(String expected) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(expected);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** Whether this is a word that the set has in lower case. */
    boolean isAmong(Set<String> words) {
        return kind == Kind.WORD && words.contains(text.toLowerCase(Locale.ROOT));
    }
}
