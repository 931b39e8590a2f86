package dev.weir.etl.text;

import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.TextWriter;
import java.io.Serializable;
import java.time.temporal.Temporal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a pipeline has taken from the environment and from credential providers, so that none is shown. */
public final class Secrets implements Serializable {
    private static final long serialVersionUID = 1;

    /** A shorter value is hidden only as a whole word, since it would be found inside many others. */
    private static final int DISTINCTIVE_LENGTH = 6;

    private static final Pattern SPELLED_OUT =
            Pattern.compile("(?i)(?<!\\$\\{)(password|secret|secret.key|webhook)[\"']?\\s*+[:=]\\s*+[\"']?+(?!\\$\\{)");

    private static final String ELLIPSIS = "...";

    private final Map<String, String> references = new ConcurrentHashMap<>();

    /** The compiled search is cached, since a task hides secrets in the message of every reject. */
    private transient volatile @Nullable Search search;

    /** @param name such as {@code env:HOME} */
    public void add(String name, String value) {
        if (!value.isEmpty()) {
            references.merge(value, "${" + name + "}", (first, second) -> isCredential(first) ? first : second);
        }
    }

    private static boolean isCredential(String reference) {
        return reference.startsWith("${secret:");
    }

    /**
     * Whether a line of a pipeline file shows a credential. The line is also matched against a pattern, since the secrets of a file that
     * cannot be parsed are not known.
     */
    boolean isSpelledIn(String line) {
        return SPELLED_OUT.matcher(line).find() || !credentials().hide(line).equals(line);
    }

    public boolean isEmpty() {
        return references.isEmpty();
    }

    /** Returns only the secrets from credential providers. The value of an environment variable may well be ordinary data too. */
    public Secrets credentials() {
        return only((value, reference) -> isCredential(reference));
    }

    /** Returns the values of the environment variables by their references, for use in a hash. */
    public Map<String, String> variables() {
        Map<String, String> values = new TreeMap<>();
        references.forEach((value, reference) -> {
            if (!isCredential(reference)) {
                values.put(reference, value);
            }
        });
        return values;
    }

    /** The credentials, and those values from the environment that a text does not hold. */
    public Secrets withoutVariablesIn(String text) {
        return only((value, reference) ->
                isCredential(reference) || spellings(value).noneMatch(text::contains));
    }

    /** The references of the values that a text holds. A short value is not counted, since it may be there by chance. */
    public Set<String> referencesIn(String text) {
        return new TreeSet<>(only((value, reference) ->
                        value.length() >= DISTINCTIVE_LENGTH && spellings(value).anyMatch(text::contains))
                .references
                .values());
    }

    private Secrets only(BiPredicate<String, String> wanted) {
        Secrets some = new Secrets();
        references.forEach((value, reference) -> {
            if (wanted.test(value, reference)) {
                some.references.put(value, reference);
            }
        });
        return some;
    }

    /** Returns the forms in which a value may appear: as it is and without surrounding whitespace, each also with JSON's escapes. */
    private static Stream<String> spellings(String value) {
        return Stream.of(value, value.strip()).filter(text -> !text.isEmpty()).flatMap(text -> {
            String json = JsonWriter.toText(Text.lenient(text)).toString();
            return Stream.of(text, json.substring(1, json.length() - 1));
        });
    }

    /** @param references the reference for each spelling of each value */
    private record Search(Map<String, String> values, Map<String, String> references, Pattern pattern) {
        static Search of(Map<String, String> values) {
            Map<String, String> references = new HashMap<>(values);
            values.forEach((value, reference) ->
                    spellings(value).forEach(spelling -> references.putIfAbsent(spelling, reference)));
            // References that are there already are matched too, so that hiding twice changes nothing more.
            String any = Stream.concat(
                            values.values().stream().map(Pattern::quote),
                            references.keySet().stream()
                                    .sorted(Comparator.comparingInt(String::length)
                                            .reversed())
                                    .map(value -> value.length() < DISTINCTIVE_LENGTH
                                            ? "(?<!\\w)" + Pattern.quote(value) + "(?!\\w)"
                                            : Pattern.quote(value)))
                    .collect(Collectors.joining("|"));
            return new Search(values, references, Pattern.compile(any));
        }

        String hide(String text) {
            String hidden = references.keySet().stream().noneMatch(text::contains)
                    ? text
                    : pattern.matcher(text)
                            .replaceAll(found ->
                                    Matcher.quoteReplacement(references.getOrDefault(found.group(), found.group())));
            if (hidden.contains(ELLIPSIS)) {
                for (Map.Entry<String, String> each : references.entrySet()) {
                    hidden = hideStart(hidden, each.getKey(), each.getValue());
                }
            }
            return hidden;
        }

        /** A message cuts a long value short with an ellipsis, and the part that is left must be hidden too. */
        private static String hideStart(String text, String value, String reference) {
            String start = value.substring(0, Math.min(value.length(), DISTINCTIVE_LENGTH));
            String hidden = text;
            for (int at = hidden.indexOf(start); at >= 0; at = hidden.indexOf(start, at + 1)) {
                int end = hidden.indexOf(ELLIPSIS, at + start.length());
                if (end >= 0 && end - at < value.length() && value.regionMatches(0, hidden, at, end - at)) {
                    hidden = hidden.substring(0, at) + reference + hidden.substring(end);
                    at += reference.length();
                }
            }
            return hidden;
        }
    }

    /** Returns the text with each secret value replaced by its reference, such as <code>${env:HOME}</code>. */
    public String hide(String text) {
        if (isEmpty()) {
            return text;
        }
        Search current = search;
        if (current == null || !current.values().equals(references)) {
            current = Search.of(Map.copyOf(references));
            search = current;
        }
        return current.hide(text);
    }

    /**
     * Returns the value with the secrets hidden in its texts, at any depth. A number or a time that equals a secret is replaced by the
     * reference.
     */
    public @Nullable Object hideIn(@Nullable Object value) {
        if (isEmpty()) {
            return value;
        } else if (value instanceof Map<?, ?> members) {
            Map<Object, @Nullable Object> hidden = new LinkedHashMap<>();
            members.forEach((name, member) -> hidden.put(name, hideIn(member)));
            return hidden;
        } else if (value instanceof List<?> elements) {
            return elements.stream().map(this::hideIn).toList();
        } else if (value instanceof Number || value instanceof Temporal) {
            String text = TextWriter.toText(value).toString();
            String reference = text.length() < DISTINCTIVE_LENGTH ? null : references.get(text);
            return reference == null ? value : Text.of(reference);
        }
        return value instanceof Text
                ? Text.lenient(hide(value.toString()))
                : value instanceof String text ? hide(text) : value;
    }
}
