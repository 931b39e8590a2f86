package dev.weir.expressions.syntax;

import dev.weir.api.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A parser's place in the tokens of a text. */
final class Tokens {

    /** The maximum depth of a syntax tree, to which each operator in a chain adds a level. The code that walks the tree is recursive. */
    private static final int MAX_DEPTH = 250;

    private final String text;
    private final List<Token> tokens;

    /** For each opening bracket, the position of the one that closes it. */
    private final int[] closers;

    /** The tokens that were taken as the name of a column, a table or a member, and not as one of SQL's words. */
    private final Set<Token> identifiers = new HashSet<>();

    private int next;
    private int nesting;

    Tokens(String text) {
        this.text = text;
        this.tokens = Lexer.tokens(text);
        this.closers = new int[tokens.size()];
        Arrays.fill(closers, tokens.size());
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < closers.length; i++) {
            if (tokens.get(i).is("(")) {
                open.push(i);
            } else if (tokens.get(i).is(")") && !open.isEmpty()) {
                closers[open.pop()] = i;
            }
        }
    }

    Token peek() {
        return peek(0);
    }

    /** The token so many places after the next one. */
    Token peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    /** Returns the position of the bracket that closes the one at {@code ahead}. Both positions count from the next token. */
    int closerOf(int ahead) {
        return closers[next + ahead] - next;
    }

    Token advance() {
        Token token = peek();
        next = Math.min(next + 1, tokens.size() - 1);
        return token;
    }

    /** The token that was taken last. */
    Token last() {
        return tokens.get(Math.max(0, next - 1));
    }

    /** The text from a position to the end of the last token. */
    String since(int start) {
        return text.substring(start, last().end());
    }

    /** Takes these words or symbols if they all come next, and else nothing. */
    boolean take(String... expected) {
        for (int i = 0; i < expected.length; i++) {
            if (!peek(i).is(expected[i])) {
                return false;
            }
        }
        next += expected.length;
        return true;
    }

    @Nullable
    String takeAny(List<String> choices) {
        for (String choice : choices) {
            if (take(choice)) {
                return choice;
            }
        }
        return null;
    }

    void expect(String... expected) {
        for (String each : expected) {
            if (!take(each)) {
                throw unexpected("\"" + each + "\"");
            }
        }
    }

    Token name() {
        if (!peek().isName()) {
            throw unexpected("a name");
        }
        return advance();
    }

    /** Notes that a token is an identifier, and gives its text. */
    String identifier(Token token) {
        identifiers.add(token);
        return token.text();
    }

    Set<Token> identifiers() {
        return identifiers;
    }

    <T> List<T> separated(String separator, Supplier<T> part) {
        List<T> parts = new ArrayList<>();
        do {
            parts.add(part.get());
        } while (take(separator));
        return parts;
    }

    <T> T bracketed(Supplier<T> part) {
        expect("(");
        T inner = part.get();
        expect(")");
        return inner;
    }

    /** Parses a construct that can contain itself, and enforces the limit on nesting. */
    <T> T nested(Supplier<T> part) {
        if (nesting++ > Limits.NESTING) {
            throw problem("it nests past the limit of " + Limits.NESTING + " levels.");
        }
        T inner = part.get();
        nesting--;
        return inner;
    }

    /** Returns the span from {@code start} to the end of the last token taken, one level deeper than its deepest part. */
    Syntax.Span span(int start, List<Syntax> parts) {
        int depth =
                1 + parts.stream().mapToInt(part -> part.span().depth()).max().orElse(0);
        if (depth > MAX_DEPTH) {
            throw new SyntaxException(
                    "it chains more than " + MAX_DEPTH + " operators. Split it over several fields.",
                    start,
                    last().end());
        }
        return new Syntax.Span(start, last().end(), depth);
    }

    /** A problem at the next token. */
    SyntaxException problem(String message) {
        return new SyntaxException(message, peek().start(), peek().end());
    }

    /** Refuses a construct of other dialects, if its words come next. */
    void refuse(String words, String advice) {
        int start = peek().start();
        if (take(words.split(" "))) {
            throw new SyntaxException("Weir has no \"" + words + "\". " + advice, start, last().end());
        }
    }

    SyntaxException unexpected(String expected) {
        Token token = peek();
        String found = token.kind() == Token.Kind.END
                ? "it ends here"
                : "found \"" + text.substring(token.start(), token.end()) + "\"";
        boolean twoWords = token.kind() == Token.Kind.WORD && next > 0 && last().kind() == Token.Kind.WORD;
        String advice = twoWords
                ? " A field's name that has spaces, or is one of SQL's words, takes double quotes."
                : token.is("days") && last().kind() == Token.Kind.NUMBER
                        ? " Write interval " + last().text() + " day."
                        : "";
        return problem("expected " + expected + ", but " + found + "." + advice);
    }
}
