package dev.weir.etl.text;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Location;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What is wrong with one pipeline file. Checks add to it and go on, so that the user sees everything at once. */
public final class Problems {
    private static final int SHOWN = 100;
    private static final int FOUND = 1000;

    /** How much a problem weighs. */
    public enum Severity {
        /** Wrong whatever the data holds. */
        ERROR,
        /** Wrong for the types that the sources have, which may be guesses. */
        TYPE,
        /** A field that an open schema lacks: a warning for a sample, and an error once the whole input has been seen. */
        UNSEEN,
        WARNING,
        /** Nothing is wrong. A run adds none of these. */
        ADVICE
    }

    /**
     * A problem, for an editor to show in its place.
     *
     * @param missingField the path that the file names there, if the stage's input lacks it
     */
    public record Finding(
            Severity severity,
            String message,
            Location location,
            PipelineText.Place place,
            Optional<String> missingField) {}

    private record Problem(Severity severity, Location location, String message) {}

    private final PipelineText text;
    private final Set<Problem> found = new LinkedHashSet<>();

    private final Set<Problem> lacks = new HashSet<>();
    private final Map<Location, String> missingFields = new HashMap<>();
    private final Secrets secrets;

    public Problems(PipelineText text) {
        this(text, new Secrets());
    }

    /** @param secrets gets those that the file turns out to use */
    public Problems(PipelineText text, Secrets secrets) {
        this.text = text;
        this.secrets = secrets;
    }

    /** Gives what forgets every problem that is added from now on, for a file that may be checked again. */
    public Runnable undo() {
        Set<Problem> before = Set.copyOf(found);
        Set<Location> missingBefore = Set.copyOf(missingFields.keySet());
        return () -> {
            found.retainAll(before);
            lacks.retainAll(before);
            missingFields.keySet().retainAll(missingBefore);
        };
    }

    public Secrets secrets() {
        return secrets;
    }

    public PipelineText text() {
        return text;
    }

    public void add(Severity severity, Location location, String message) {
        found.add(new Problem(severity, location, message));
    }

    public void error(Location location, String message) {
        add(Severity.ERROR, location, message);
    }

    /** An error that may pass with no change to the file: something that it needs is not there now. */
    public void lack(Location location, String message) {
        error(location, message);
        lacks.add(new Problem(Severity.ERROR, location, message));
    }

    public void add(Location location, String message, UserException fault) {
        if (fault.isLack()) {
            lack(location, message);
        } else {
            error(location, message);
        }
    }

    /** Notes that what is wrong at a location is a field that is not there. */
    public void missingField(Location location, String path) {
        missingFields.put(location, path);
    }

    /** The gravest, in the file's order. */
    public List<Finding> findings() {
        return found.stream()
                .sorted(Comparator.comparing(Problem::severity))
                .limit(FOUND)
                .sorted(Comparator.comparingInt(problem -> problem.location().index()))
                .map(problem -> new Finding(
                        problem.severity(),
                        secrets.hide(problem.message()),
                        problem.location(),
                        text.place(problem.location()),
                        Optional.ofNullable(missingFields.get(problem.location()))
                                .map(secrets::hide)))
                .toList();
    }

    /** Whether an error would stand whatever came to be there. */
    public boolean hasMistakes() {
        return count(Severity.TYPE) > lacks.size();
    }

    /** Adds another's problems, for something that can wait for what it lacks. */
    public void addWithLacksAsWarnings(Problems other) {
        other.found.forEach(problem -> add(
                other.lacks.contains(problem) ? Severity.WARNING : problem.severity(),
                problem.location(),
                problem.message()));
    }

    /** How many problems weigh this much or more. */
    public long count(Severity least) {
        return found.stream()
                .filter(problem -> problem.severity().compareTo(least) <= 0)
                .count();
    }

    /** Every problem, in the file's order. Those lighter than the given severity are shown as warnings. */
    public String show(Severity leastError) {
        String shown = found.stream()
                .sorted(Comparator.comparingInt(problem -> problem.location().index()))
                .limit(SHOWN)
                .map(problem -> text.show(
                        problem.location(),
                        (problem.severity() == Severity.ADVICE
                                        ? "advice: "
                                        : problem.severity().compareTo(leastError) > 0 ? "warning: " : "")
                                + secrets.hide(problem.message()),
                        secrets::isSpelledIn))
                .collect(Collectors.joining("\n"));
        return found.size() > SHOWN ? shown + "\nAnd " + (found.size() - SHOWN) + " more." : shown;
    }

    /** @throws UserException with every problem, if there is an error */
    public void requireNoErrors() {
        if (count(Severity.TYPE) > 0) {
            throw new UserException(show(Severity.TYPE));
        }
    }

    /** All of them as one text, or none, for a file that has no errors. */
    public List<String> warnings() {
        return found.isEmpty() ? List.of() : List.of(show(Severity.TYPE));
    }
}
