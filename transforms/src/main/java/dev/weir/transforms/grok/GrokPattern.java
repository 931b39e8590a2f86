package dev.weir.transforms.grok;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.schema.Type;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joni.Option;
import org.joni.Regex;
import org.jspecify.annotations.Nullable;

/** A grok pattern whose references to named patterns have been expanded into one regular expression. */
record GrokPattern(String regex, List<Capture> captures) implements Serializable {
    private static final int MAX_CHARACTERS = 200_000;
    private static final int MAX_DEPTH = 50;
    private static final Pattern REFERENCE = Pattern.compile("%\\{(\\w+)(?::([^:{}]+))?(?::([^{}]*))?}");
    private static final Pattern DEFINITION = Pattern.compile("(?m)^(\\w+) +(.*?)\\r?$");
    private static final String GROUP = "weir_";

    /** The field name that the bundled patterns give to a part that should not be captured. */
    private static final String UNWANTED = "UNWANTED";

    /** Patterns that Logstash defines but the bundled pattern files lack. */
    private static final Map<String, String> NEWER = Map.of(
            "EMAILLOCALPART", "[a-zA-Z0-9!#$%&'*+/=?^_`{|}~.-]+",
            "EMAILADDRESS", "%{EMAILLOCALPART}@%{HOSTNAME}",
            "HTTPDUSER", "%{EMAILADDRESS}|%{USER}",
            "HTTPD_COMMONLOG", "%{COMMONAPACHELOG}",
            "HTTPD_COMBINEDLOG", "%{COMBINEDAPACHELOG}");

    /** A named group, and the field that it fills. */
    record Capture(String group, String field, Type type) implements Serializable {}

    /**
     * Expands the references in a pattern. The definitions in {@code own} take precedence over the bundled ones.
     *
     * @throws UserException if the pattern names an unknown pattern or type, expands too far, or is not a valid regular expression
     */
    static GrokPattern expand(String pattern, Map<String, String> own) throws IOException {
        Map<String, String> known = new HashMap<>(NEWER);
        for (String file : List.of("patterns", "java", "linux-syslog", "haproxy", "firewalls", "ruby")) {
            try (InputStream in = requireNonNull(GrokPattern.class.getResourceAsStream("/patterns/" + file))) {
                DEFINITION
                        .matcher(new String(in.readAllBytes(), UTF_8))
                        .results()
                        .forEach(found -> known.put(found.group(1), found.group(2)));
            }
        }
        known.putAll(own);
        List<Capture> captures = new ArrayList<>();
        StringBuilder regex = new StringBuilder();
        expand(pattern, known, 0, regex, captures);
        GrokPattern expanded = new GrokPattern(regex.toString(), captures);
        named(expanded.compile()).keySet().stream()
                .filter(name -> !name.startsWith(GROUP))
                .forEach(name -> captures.add(new Capture(name, name, Type.STRING)));
        return expanded;
    }

    private static void expand(
            String pattern, Map<String, String> known, int depth, StringBuilder regex, List<Capture> captures) {
        if (depth > MAX_DEPTH || regex.length() > MAX_CHARACTERS) {
            throw new UserException(
                    "it refers to itself, or is longer than " + MAX_CHARACTERS + " characters when written out.");
        }
        int copied = 0;
        for (Matcher found = REFERENCE.matcher(pattern); found.find(); copied = found.end()) {
            String definition = known.get(found.group(1));
            if (definition == null) {
                throw new UserException("there is no pattern " + found.group(1) + "."
                        + Suggestions.hint(found.group(1), new TreeSet<>(known.keySet())));
            }
            regex.append(pattern, copied, found.start());
            if (found.group(2) == null || found.group(2).equals(UNWANTED)) {
                regex.append("(?:");
            } else {
                // Logstash writes a nested field as [a][b].
                captures.add(new Capture(
                        GROUP + captures.size(),
                        found.group(2).replace("][", ".").replaceAll("^\\[|]$", ""),
                        type(found.group(3))));
                regex.append("(?<")
                        .append(captures.get(captures.size() - 1).group())
                        .append('>');
            }
            expand(definition, known, depth + 1, regex, captures);
            regex.append(')');
        }
        regex.append(pattern, copied, pattern.length());
    }

    private static Type type(@Nullable String name) {
        return switch (Objects.toString(name, "string")) {
            case "string" -> Type.STRING;
            case "int", "long" -> Type.LONG;
            case "float", "double" -> Type.DOUBLE;
            default -> throw new UserException("a part can be an int or a float, and not \"" + name + "\".");
        };
    }

    Regex compile() {
        byte[] bytes = regex.getBytes(UTF_8);
        try {
            return new Regex(
                    bytes,
                    0,
                    bytes.length,
                    Option.NONE,
                    org.jcodings.specific.UTF8Encoding.INSTANCE,
                    org.joni.Syntax.RUBY,
                    org.joni.WarnCallback.NONE);
        } catch (org.joni.exception.JOniException | org.jcodings.exception.JCodingsException e) {
            throw new UserException(e.getMessage() + ".", e);
        } catch (StackOverflowError e) {
            throw new UserException("its brackets nest too deep.", e);
        }
    }

    private static Map<String, int[]> named(Regex compiled) {
        List<org.joni.NameEntry> entries = new ArrayList<>();
        compiled.namedBackrefIterator().forEachRemaining(entries::add);
        Map<String, int[]> groups = new LinkedHashMap<>();
        entries.stream()
                .sorted(Comparator.comparingInt(entry -> entry.getBackRefs()[0]))
                .forEach(entry -> groups.put(
                        new String(entry.name, entry.nameP, entry.nameEnd - entry.nameP, UTF_8), entry.getBackRefs()));
        return groups;
    }

    /** Returns, for each capture, the numbers of the groups that have its name in the compiled regular expression. */
    int[][] groups(Regex compiled) {
        Map<String, int[]> named = named(compiled);
        return captures.stream()
                .map(capture -> named.getOrDefault(capture.group(), new int[0]))
                .toArray(int[][]::new);
    }
}
