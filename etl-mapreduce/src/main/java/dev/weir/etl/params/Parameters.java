package dev.weir.etl.params;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.value.Text;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.ScalarValues;
import dev.weir.etl.text.Tree;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A pipeline's parameters as typed values, with the command line's in place of the defaults, and the run's own values. */
public final class Parameters {
    /** The key, among the given parameters, of the run's logical time. Its value is a date, or a timestamp with or without an offset. */
    public static final String TIME = "run:time";

    /** The key, among the given parameters, of the path of the rejects that the run replays. */
    public static final String REPLAY = "run:replay";

    /** The prefix of the configuration properties that hold a namespace's defaults for parameters. */
    public static final String DEFAULT_PREFIX = "weir.parameter.";

    private static final Pattern HIDDEN = Pattern.compile("(?s)(env|secret):.*");

    private final Map<String, Object> values = new LinkedHashMap<>();

    /** The defaults that hold a reference to a secret, as they were written. */
    private final Map<String, Tree.Scalar> confidential = new HashMap<>();

    /** The names of the parameters whose values depend on the run's logical time. */
    private final Set<String> timed = new HashSet<>();

    /** The names of the parameters that have no value: they were not given and have no default, or they refer to such a parameter. */
    private final Set<String> unset = new HashSet<>();

    private final RunValues run;
    private final Problems problems;

    /**
     * @param given the values from the command line. Each is converted to the type of the parameter's default
     */
    public Parameters(
            Tree.Mapping declared,
            Map<String, String> given,
            ZoneId zone,
            Configuration configuration,
            Problems problems) {
        this(
                new RunValues(
                        given.getOrDefault(TIME, Instant.now().toString()), zone, configuration, problems.secrets()),
                problems);
        declared.entries()
                .forEach((name, entry) -> values.put(
                        name, value(entry, given.getOrDefault(name, configuration.getRaw(DEFAULT_PREFIX + name)))));
        for (String name : given.keySet()) {
            if (name.equals(TIME)) {
                get(TIME, declared.location());
            } else if (!values.containsKey(name) && !name.equals(REPLAY)) {
                problems.error(
                        declared.location(),
                        "-p sets \"" + name + "\", which `params` does not declare."
                                + Suggestions.hint(name, values.keySet()));
            }
        }
    }

    private Parameters(RunValues run, Problems problems) {
        this.run = run;
        this.problems = problems;
    }

    /** Returns an empty set of parameters, for a text that declares none. It still resolves the run's values, variables and secrets. */
    public static Parameters none(Configuration configuration, Problems problems) {
        return new Parameters(
                new RunValues(Instant.now().toString(), ZoneOffset.UTC, configuration, problems.secrets()), problems);
    }

    /** Returns a copy of the given parameters in which the logical time is {@code started}, unless they already have a logical time. */
    public static Map<String, String> withTime(Map<String, String> given, Instant started) {
        Map<String, String> all = new LinkedHashMap<>(given);
        all.putIfAbsent(TIME, started.truncatedTo(ChronoUnit.SECONDS).toString());
        return all;
    }

    private Object value(Tree.Entry entry, @Nullable String given) {
        String name = entry.key().text();
        if (RunValues.has(name)) {
            problems.error(entry.key().location(), "a parameter's name cannot start with run:, env: or secret:.");
        }
        if (!(entry.value() instanceof Tree.Scalar scalar)) {
            problems.error(
                    entry.value().location(), "the parameter \"" + name + "\" needs a single value as its default.");
            return Text.EMPTY;
        } else if (given == null && scalar.isNull()) {
            unset.add(name);
            problems.lack(
                    entry.key().location(),
                    "the parameter \"" + name + "\" has no default. Set it with -p " + name + "=VALUE.");
        }
        if (given == null && usesTime(scalar)) {
            timed.add(name);
        }
        if (given == null && !areSet(scalar)) {
            unset.add(name);
        }
        if (isConfidential(scalar)) {
            // The default is not evaluated when a value is given, so the secret that it refers to need not exist.
            if (given != null) {
                return Text.lenient(given);
            }
            confidential.put(name, scalar);
        }
        Object fallback = evaluate(scalar);
        try {
            return given == null
                    ? fallback
                    : requireNonNull(Casts.EXACT.cast(Text.of(given), Values.typeOf(fallback), run.zone()));
        } catch (BadRecordException e) {
            problems.error(
                    scalar.location(), "-p " + name + " takes the type of this default, and " + e.reason() + ".");
            return fallback;
        }
    }

    /**
     * Returns the parameters of an included file, which does not see the including file's parameters.
     *
     * @param given the values that the {@code include} stage sets, as they are written in the including file
     */
    public Parameters ofIncluded(Tree.Mapping declared, Tree.Mapping given, String subject) {
        Parameters own = new Parameters(run, problems);
        given.without(declared.entries().keySet())
                .entries()
                .forEach((name, entry) -> problems.error(
                        entry.key().location(),
                        subject + " sets \"" + name + "\", which its file does not declare."
                                + Suggestions.hint(name, declared.entries().keySet())));
        declared.entries().forEach((name, entry) -> {
            Optional<Tree> set = given.get(name).filter(tree -> !tree.isNull());
            if (set.isEmpty() && entry.value().isNull()) {
                problems.error(
                        given.location(),
                        subject + " needs \"" + name + "\" in its `params`, since its file has no default for it.");
                own.unset.add(name);
            }
            own.values.put(
                    name,
                    set.isPresent()
                            ? own.adopt(entry, set.get(), this)
                            : entry.value().isNull() ? Text.EMPTY : own.value(entry, null));
        });
        return own;
    }

    /** The value that an including file gives, with the type of the default if there is one. */
    private Object adopt(Tree.Entry declared, Tree given, Parameters outer) {
        String name = declared.key().text();
        if (!(given instanceof Tree.Scalar scalar)) {
            problems.error(given.location(), "the parameter \"" + name + "\" needs a single value.");
            return Text.EMPTY;
        }
        if (!outer.areSet(scalar)) {
            unset.add(name);
            return Text.EMPTY;
        } else if (outer.isConfidential(scalar)) {
            confidential.put(name, new Tree.Scalar(outer.settle(scalar), false, scalar.location()));
        }
        if (outer.usesTime(scalar)) {
            timed.add(name);
        }
        Object value = outer.evaluate(scalar);
        try {
            return declared.value() instanceof Tree.Scalar fallback
                            && !fallback.isNull()
                            && references(fallback).isEmpty()
                    ? requireNonNull(Casts.EXACT.cast(
                            TextWriter.toText(value), Values.typeOf(ScalarValues.typed(fallback)), run.zone()))
                    : value;
        } catch (BadRecordException e) {
            problems.error(
                    given.location(),
                    "the parameter \"" + name + "\" takes the type of its default, and " + e.reason() + ".");
            return value;
        }
    }

    /** Returns a scalar's value. A scalar that consists of a single reference keeps the type of the value that it refers to. */
    private Object evaluate(Tree.Scalar scalar) {
        Matcher only = Expression.REFERENCE.matcher(scalar.text());
        return only.matches() && only.group(1).isEmpty()
                ? get(only.group(2), scalar.location()).orElse(Text.EMPTY)
                : only.reset().find() ? Text.lenient(substitute(scalar)) : ScalarValues.typed(scalar);
    }

    /** Returns a copy of an included file's parameters that reports its problems to the same place as this object. */
    public Parameters viewOf(Parameters included) {
        return included.copy(run, problems);
    }

    private Parameters copy(RunValues otherRun, Problems otherProblems) {
        Parameters copy = new Parameters(otherRun, otherProblems);
        copy.values.putAll(values);
        copy.confidential.putAll(confidential);
        copy.unset.addAll(unset);
        copy.timed.addAll(timed);
        return copy;
    }

    /** Returns parameters with the same values that report their problems to {@code other}. */
    public Parameters reportingTo(Problems other) {
        return copy(run, other);
    }

    /** Returns parameters with the same values, for a part of the pipeline to which a user's confinement applies. */
    public Parameters confinedTo(Confinement confinement) {
        return copy(
                new RunValues(run.time(), run.zone(), confinement.applyTo(run.configuration()), run.secrets()),
                problems);
    }

    /** The value of each declared parameter, by name. Some may be secrets. */
    public Map<String, String> texts() {
        Map<String, String> texts = new TreeMap<>();
        values.forEach((name, value) -> texts.put(name, TextWriter.toText(value).toString()));
        return texts;
    }

    /** Returns the value of a parameter, or of a run value. If there is no such value, this reports the problem and returns empty. */
    public Optional<Object> get(String name, Location location) {
        try {
            if (RunValues.has(name)) {
                return Optional.of(run.get(name));
            } else if (!values.containsKey(name)) {
                problems.error(
                        location,
                        "there is no parameter \"" + name + "\"."
                                + Suggestions.nearest(name, values.keySet())
                                        .map(near -> " Did you mean \"" + near + "\"?")
                                        .orElse(
                                                " Declare it under `params`, or write $${ for the characters themselves."));
            }
        } catch (UserException e) {
            problems.add(location, e.reason(), e);
        } catch (BadRecordException e) {
            problems.error(
                    location,
                    "the run's time is a date or a timestamp such as 2024-05-02T03:00:00Z, and " + e.reason() + ".");
        }
        return Optional.ofNullable(values.get(name));
    }

    /** Returns the scalar's text with each reference replaced by its value. The inserted values are not searched for more references. */
    public String substitute(Tree.Scalar scalar) {
        return replace(
                scalar,
                match -> match.group(1).isEmpty()
                        ? text(match, scalar)
                        : match.group().substring(1));
    }

    /** Like {@link #substitute}, but the result is still escaped as in a pipeline file, and secrets are left as references. */
    public String settle(Tree.Scalar scalar) {
        return replace(
                scalar,
                match -> !match.group(1).isEmpty()
                                || HIDDEN.matcher(match.group(2)).matches()
                        ? match.group()
                        : confidential.containsKey(match.group(2))
                                ? settle(confidential.get(match.group(2)))
                                : SourceDefinition.literal(text(match, scalar)));
    }

    /** Like {@link #substitute}, but secrets are left as references, so that the result is safe to show. */
    public String shown(Tree.Scalar scalar) {
        return isConfidential(scalar) ? settle(scalar) : substitute(scalar);
    }

    /** The names that a scalar refers to. */
    public static List<String> references(Tree.Scalar scalar) {
        return Expression.REFERENCE
                .matcher(scalar.text())
                .results()
                .filter(match -> match.group(1).isEmpty())
                .map(match -> match.group(2))
                .toList();
    }

    /** Whether every parameter that this part of the file refers to has a value. If not, other errors in that part may be spurious. */
    public boolean areSet(Tree tree) {
        return unset.isEmpty()
                || (tree instanceof Tree.Mapping mapping
                        ? mapping.entries().values().stream()
                                .allMatch(entry -> areSet(entry.key()) && areSet(entry.value()))
                        : tree instanceof Tree.Sequence list
                                ? list.items().stream().allMatch(this::areSet)
                                : Collections.disjoint(unset, references((Tree.Scalar) tree)));
    }

    /** Returns the confinement that applies to the file, or empty if the file is not confined. */
    public Optional<Confinement> confinement() {
        return Confinement.of(configuration());
    }

    public Configuration configuration() {
        return run.configuration();
    }

    /** Whether some text in this part of the file depends on the run's logical time. */
    public boolean usesTime(Tree tree) {
        return refersTo(tree, name -> name.startsWith("run:") || timed.contains(name));
    }

    private static boolean refersTo(Tree tree, Predicate<String> names) {
        if (tree instanceof Tree.Mapping mapping) {
            return mapping.entries().values().stream().anyMatch(entry -> refersTo(entry.value(), names));
        }
        return tree instanceof Tree.Sequence list
                ? list.items().stream().anyMatch(item -> refersTo(item, names))
                : references((Tree.Scalar) tree).stream().anyMatch(names);
    }

    /** Whether some text in this part of the file comes from the environment or a credential provider. */
    public boolean isConfidential(Tree tree) {
        return refersTo(tree, name -> HIDDEN.matcher(name).matches() || confidential.containsKey(name));
    }

    private static String replace(Tree.Scalar scalar, Function<MatchResult, String> replacement) {
        return Expression.REFERENCE
                .matcher(scalar.text())
                .replaceAll(match -> Matcher.quoteReplacement(replacement.apply(match)));
    }

    private String text(MatchResult reference, Tree.Scalar scalar) {
        Location place = scalar.location()
                .part(scalar.text(), reference.start(), reference.group().length());
        return get(reference.group(2), place)
                .map(TextWriter::toText)
                .orElse(Text.EMPTY)
                .toString();
    }
}
