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

    /** How serious a problem is, from the most serious to the least. */
    public enum Severity {
        /** An error that does not depend on the data. */
        ERROR,
        /** An error given the types that the sources have, which may be guesses. */
        TYPE,
        /** A field that an open schema lacks: a warning for a sample, and an error once the whole input has been seen. */
        UNSEEN,
        WARNING,
        /** A suggestion about something that is not wrong. A run never adds advice. */
        ADVICE
    }

    /**
     * A problem in the form that an editor needs to show it at its location.
     *
     * @param missingField the field path that the file names at that location, if the stage's input lacks that field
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

    /**
     * @param secrets collects the secrets that the file turns out to use
     */
    public Problems(PipelineText text, Secrets secrets) {
        this.text = text;
        this.secrets = secrets;
    }

    /** Returns an action that discards every problem added after this call, so that the file can be checked again. */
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

    /** Adds a lack: an error that may go away with no change to the file, because something that the file needs is not there now. */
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

    /** Returns the problems in the file's order. If there are more than {@link #FOUND}, only the most serious are returned. */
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

    /** Whether there is an error that is not a lack, and so would remain even if everything that is missing appeared. */
    public boolean hasMistakes() {
        return count(Severity.TYPE) > lacks.size();
    }

    /**
     * Adds the problems of {@code other}, with its lacks turned into warnings. This is for a part of the file that can do without what is
     * missing.
     */
    public void addWithLacksAsWarnings(Problems other) {
        other.found.forEach(problem -> add(
                other.lacks.contains(problem) ? Severity.WARNING : problem.severity(),
                problem.location(),
                problem.message()));
    }

    /** Returns how many problems are at least as serious as the given severity. */
    public long count(Severity least) {
        return found.stream()
                .filter(problem -> problem.severity().compareTo(least) <= 0)
                .count();
    }

    /** Formats the problems in the file's order. Those less serious than the given severity are shown as warnings. */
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

    /** Returns all the problems as a single text, or an empty list if there are none. Call this for a file that has no errors. */
    public List<String> warnings() {
        return found.isEmpty() ? List.of() : List.of(show(Severity.TYPE));
    }
}
