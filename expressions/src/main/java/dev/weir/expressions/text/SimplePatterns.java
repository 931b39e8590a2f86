package dev.weir.expressions.text;

import dev.weir.api.value.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the everyday part of RE2's syntax or of Ruby's: ASCII characters, classes, groups, alternatives, repeats and anchors. A full engine
 * has accepted the pattern already, so whatever is not recognised here is only left to that.
 */
final class SimplePatterns {
    private static final int LONGEST = 20_000;
    private static final int DEEPEST = 50;
    private static final char END = '\uFFFF';
    private static final Pattern COUNTS = Pattern.compile("\\{(0|[1-9][0-9]{0,3})(,(0|[1-9][0-9]{0,3})?)?}");

    private final String source;
    private final boolean ignoresCase;
    private final boolean isRuby;
    private int depth;
    private int at;
    private int groups;
    private boolean isSimple = true;

    private SimplePatterns(String source, boolean ignoresCase, boolean isRuby) {
        this.source = source;
        this.ignoresCase = ignoresCase;
        this.isRuby = isRuby;
    }

    static Optional<Term> parse(String source, boolean ignoresCase) {
        return parse(new SimplePatterns(source, ignoresCase, false));
    }

    /**
     * Parses a pattern in Ruby's syntax, in which only named groups capture. The result is valid only for a single line of text with no
     * control character other than the tab.
     */
    static Optional<Term> parseRuby(String source) {
        return parse(new SimplePatterns(source, false, true));
    }

    private static Optional<Term> parse(SimplePatterns parser) {
        String source = parser.source;
        if (source.length() > LONGEST || !Utf8.isAscii(Text.lenient(source))) {
            return Optional.empty();
        }
        Term term = parser.choice();
        return parser.isSimple && parser.at == source.length() ? Optional.of(term) : Optional.empty();
    }

    private char peek() {
        return isSimple && at < source.length() ? source.charAt(at) : END;
    }

    private char next() {
        char next = peek();
        isSimple &= next != END;
        at++;
        return next;
    }

    private boolean skip(String expected) {
        boolean found = source.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }

    private Term choice() {
        List<Term> choices = new ArrayList<>();
        do {
            List<Term> terms = new ArrayList<>();
            while (peek() != END && peek() != '|' && peek() != ')') {
                terms.add(repeated(atom()));
            }
            choices.add(terms.size() == 1 ? terms.get(0) : new Term.Sequence(terms));
        } while (skip("|"));
        return choices.size() == 1 ? choices.get(0) : new Term.Choice(choices);
    }

    private Term repeated(Term term) {
        Matcher counts = COUNTS.matcher(source).region(Math.min(at, source.length()), source.length());
        int least;
        int most;
        if (counts.lookingAt()) {
            at = counts.end();
            least = Integer.parseInt(counts.group(1));
            most = counts.group(2) == null
                    ? least
                    : counts.group(3) == null ? Term.UNBOUNDED : Integer.parseInt(counts.group(3));
        } else if ("*+?".indexOf(peek()) >= 0) {
            least = peek() == '+' ? 1 : 0;
            most = next() == '?' ? 1 : Term.UNBOUNDED;
        } else {
            return term;
        }
        // Engines merge a repeat of a repeat in their own ways, and in Ruby a question mark after a fixed count is a
        // repeat too.
        isSimple &= most > 0 && least <= most && !term.canBeEmpty() && !(term instanceof Term.Repeat);
        isSimple &= !(isRuby && least == most && peek() == '?');
        return new Term.Repeat(term, least, most, !skip("?"));
    }

    private Term atom() {
        if (skip("(")) {
            isSimple &= ++depth <= DEEPEST;
            Term group = isRuby ? rubyGroup() : skip("?:") ? choice() : captured();
            isSimple &= skip(")");
            depth--;
            return group;
        } else if (skip("^") || skip("\\A")) {
            return new Term.Anchor('^');
        } else if (skip("$") || skip("\\z")) {
            return new Term.Anchor('$');
        } else if (skip("\\b") || skip("\\B")) {
            return new Term.Anchor(source.charAt(at - 1));
        }
        boolean[] members = new boolean[Term.ASCII];
        String literal = "";
        if (skip(".")) {
            Arrays.fill(members, true);
        } else if (skip("[")) {
            readClass(members);
        } else if (!readNamedClass(members)) {
            isSimple &= "*+?{".indexOf(peek()) < 0;
            char character = character();
            add(members, character, character);
            literal = ignoresCase ? "" : String.valueOf(character);
        }
        return new Term.OneOf(members, literal);
    }

    private Term captured() {
        int number = ++groups;
        return new Term.Group(choice(), number);
    }

    private Term rubyGroup() {
        if (skip("?=") || skip("?!") || skip("?>")) {
            char kind = source.charAt(at - 1);
            int earlierGroups = groups;
            Term inner = choice();
            isSimple &= groups == earlierGroups;
            return new Term.Apart(inner, kind);
        } else if (skip("?<=") || skip("?<!")) {
            boolean isWanted = source.charAt(at - 1) == '=';
            Term inner = choice();
            isSimple &= inner instanceof Term.OneOf;
            return inner instanceof Term.OneOf one ? new Term.Behind(one.members(), isWanted) : inner;
        } else if (skip("?<")) {
            isSimple &= source.indexOf('>', at) > 0;
            at = Math.max(at, source.indexOf('>', at) + 1);
            return captured();
        }
        skip("?:");
        return choice();
    }

    private void readClass(boolean[] members) {
        boolean isNegated = skip("^");
        isSimple &= peek() != ']';
        for (boolean isFirst = true; isSimple && !skip("]"); isFirst = false) {
            isSimple &= peek() != '[' && (peek() != '-' || isFirst || source.startsWith("-]", at));
            if (!readNamedClass(members)) {
                char low = character();
                isSimple &=
                        !source.startsWith("-[", at) && !source.startsWith("-&", at) && !(low == '&' && peek() == '&');
                add(members, low, !source.startsWith("-]", at) && skip("-") ? character() : low);
            }
        }
        for (int i = 0; i < members.length; i++) {
            members[i] ^= isNegated;
        }
    }

    private boolean readNamedClass(boolean[] members) {
        if (peek() != '\\' || at + 1 >= source.length() || "dDwWsS".indexOf(source.charAt(at + 1)) < 0) {
            return false;
        }
        char name = source.charAt(at + 1);
        at += 2;
        for (int i = 0; i < members.length; i++) {
            boolean isMember = switch (Character.toLowerCase(name)) {
                case 'd' -> i >= '0' && i <= '9';
                case 'w' -> isWord(i);
                default -> " \t\n\f\r".indexOf(i) >= 0;
            };
            members[i] |= isMember == Character.isLowerCase(name);
        }
        return true;
    }

    static boolean isWord(int ascii) {
        return ascii == '_' || Character.isLetterOrDigit(ascii);
    }

    private char character() {
        if (!skip("\\")) {
            return next();
        }
        char escaped = next();
        int control = "tnr".indexOf(escaped);
        isSimple &= control >= 0 || !isWord(escaped);
        return control >= 0 ? "\t\n\r".charAt(control) : escaped;
    }

    private void add(boolean[] members, char low, char high) {
        for (int i = low; i <= high && i < members.length; i++) {
            members[i] = true;
            if (ignoresCase && Character.isLetter(i)) {
                members[i ^ 0x20] = true;
            }
        }
    }
}
