package dev.weir.expressions.syntax;

import dev.weir.api.plugin.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts an expression into tokens. */
final class Lexer {
    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}]+|--[^\\n]*|(?s)/\\*.*?\\*/");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_@][\\p{L}\\p{M}\\p{N}_]*");
    private static final Pattern NUMBER = Pattern.compile("([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][+-]?[0-9]{1,4})?");
    private static final Pattern NEEDS_QUOTES = Pattern.compile("([0-9]{4}-[0-9]{2}-[0-9]{2})|0[0-9]{2,}");
    private static final Pattern PARAMETER = Pattern.compile(Expression.PARAMETER);
    private static final Pattern SYMBOL =
            Pattern.compile("->>|->|<=>|<=|>=|<>|!=|==|//|\\|\\||::|!~\\*?|~\\*?|[-+*/%^=<>()\\[\\],.:;]");

    private Lexer() {}

    static List<Token> tokens(String text) {
        List<Token> tokens = new ArrayList<>();
        Matcher matcher = SPACE.matcher(text);
        int position = 0;
        while (position < text.length()) {
            matcher.region(position, text.length());
            if (matcher.usePattern(SPACE).lookingAt()) {
                position = matcher.end();
            } else {
                Token token = next(text, position, matcher);
                tokens.add(token);
                position = token.end();
            }
        }
        tokens.add(new Token(Token.Kind.END, "", position, position));
        return tokens;
    }

    private static Token next(String text, int start, Matcher matcher) {
        char first = text.charAt(start);
        if (first == '\'' || first == '"' || first == '`') {
            return quoted(text, start, first);
        } else if (text.startsWith("/*", start)) {
            throw new SyntaxException("this comment is never closed.", start, start + 2);
        } else if (matcher.usePattern(WORD).lookingAt()) {
            return new Token(Token.Kind.WORD, matcher.group(), start, matcher.end());
        } else if (matcher.usePattern(NEEDS_QUOTES).lookingAt()) {
            String meant = (matcher.group(1) != null ? "date '" : "'") + matcher.group() + "'";
            throw new SyntaxException(
                    matcher.group() + " would be read as " + (matcher.group(1) != null ? "a subtraction" : "a number")
                            + ". Write " + meant + "; on its own, with double quotes around that for YAML.",
                    start,
                    matcher.end());
        } else if (matcher.usePattern(NUMBER).lookingAt()) {
            return new Token(Token.Kind.NUMBER, matcher.group(), start, matcher.end());
        } else if (matcher.usePattern(PARAMETER).lookingAt()) {
            return new Token(Token.Kind.PARAMETER, matcher.group(1), start, matcher.end());
        } else if (matcher.usePattern(SYMBOL).lookingAt()) {
            return new Token(Token.Kind.SYMBOL, matcher.group(), start, matcher.end());
        }
        String advice = switch (first) {
            case '&' -> " Write \"and\".";
            case '|' -> " Write \"or\".";
            case '!' -> " Write \"not\".";
            case '$' -> " A parameter is written ${name}.";
            default -> " Text takes single quotes, and a field's name takes double quotes.";
        };
        throw new SyntaxException(
                "\"" + Character.toString(text.codePointAt(start)) + "\" has no meaning here." + advice,
                start,
                start + 1);
    }

    private static Token quoted(String text, int start, char quote) {
        int close = text.indexOf(quote, start + 1);
        while (close >= 0 && close + 1 < text.length() && text.charAt(close + 1) == quote) {
            close = text.indexOf(quote, close + 2);
        }
        if (close < 0) {
            throw new SyntaxException(
                    "this quote is never closed. A quote inside quotes is written twice.", start, start + 1);
        }
        String content = text.substring(start + 1, close).replace("" + quote + quote, "" + quote);
        return new Token(quote == '\'' ? Token.Kind.TEXT : Token.Kind.QUOTED_NAME, content, start, close + 1);
    }
}
