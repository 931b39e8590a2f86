package dev.weir.etl.confinement;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.etl.publish.Target;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * The restrictions on a pipeline that is not the administrator's. It may use only certain folders and named connections, and none of the
 * process's own resources, such as its environment. The confinement is stored in the Hadoop configuration, which such a pipeline cannot
 * change.
 *
 * @param folders the allowed folders, as absolute URIs
 */
public record Confinement(List<URI> folders) {
    /** The end of an error message about a feature that a confined pipeline may not use. */
    public static final String RESERVED = "is only for the administrator's pipelines";

    private static final String KEY = "weir.confined";

    /** Matches a path that has a name starting with a dot, such as {@code ..}, or a glob that could expand to such a name. */
    private static final Pattern EVASIVE = Pattern.compile("(?s)(.*/)?\\.[^/].*|.*\\\\.*|.*\\{.*/.*}.*");

    public static Optional<Confinement> of(Configuration configuration) {
        return Optional.ofNullable(configuration.getRaw(KEY))
                .map(text -> new Confinement(text.lines()
                        .filter(line -> !line.isEmpty())
                        .map(URI::create)
                        .toList()));
    }

    /** Returns a confinement that also allows the given local folder, which is one of Weir's own. */
    public Confinement and(Path folder) {
        return new Confinement(Stream.concat(
                        folders.stream(),
                        Stream.of(new org.apache.hadoop.fs.Path("file", null, folder.toString()).toUri()))
                .toList());
    }

    /** Returns a copy of the configuration that applies this confinement to any pipeline planned with it. */
    public Configuration applyTo(Configuration given) {
        Configuration confined = new Configuration(given);
        confined.set(KEY, folders.stream().map(URI::toASCIIString).collect(Collectors.joining("\n")));
        return confined;
    }

    /** Returns a copy of the configuration without the confinement, for use with definitions that the administrator wrote. */
    public static Configuration lift(Configuration confined) {
        Configuration free = new Configuration(confined);
        free.unset(KEY);
        return free;
    }

    /**
     * Checks a path as the user wrote it. No file system is contacted other than the default one and those of the allowed folders.
     *
     * @throws UserException if the path is not inside an allowed folder
     */
    public void require(String text, Configuration configuration) throws IOException {
        // An allowed folder's own path may contain a hidden name, so only the part below that folder is checked.
        String below = folders.stream()
                .map(folder -> new org.apache.hadoop.fs.Path(folder))
                .flatMap(folder -> Stream.of(folder + "/", folder.toUri().getPath() + "/"))
                .filter(text::startsWith)
                .map(start -> text.substring(start.length()))
                .findFirst()
                .orElse(text);
        if (EVASIVE.matcher(below).matches()) {
            throw new UserException("has the path " + text
                    + ". One with a hidden name, a backslash, or a slash in braces " + RESERVED + ".");
        }
        requireKnownSystem(FileSystems.parse(text).toUri(), text);
        require(List.of(FileSystems.qualify(text, configuration)), configuration);
    }

    /**
     * Like {@link #require(List, Configuration)}, for a path that was found in metadata. A path that names a file system other than those
     * of the allowed folders is refused before that file system is contacted.
     */
    public void requireFound(org.apache.hadoop.fs.Path path, Configuration configuration) throws IOException {
        requireKnownSystem(path.toUri(), path.toString());
        require(List.of(FileSystems.of(path, configuration).makeQualified(path)), configuration);
    }

    private void requireKnownSystem(URI named, String text) {
        if ((named.getScheme() != null || named.getAuthority() != null)
                && folders.stream()
                        .noneMatch(folder -> folder.getScheme().equals(named.getScheme())
                                && (named.getAuthority() == null
                                        || named.getAuthority().equals(folder.getAuthority())))) {
            throw outside(text);
        }
    }

    /**
     * @throws UserException if any path is outside the allowed folders once symbolic links have been followed
     */
    public void require(List<org.apache.hadoop.fs.Path> paths, Configuration configuration) throws IOException {
        List<Target> allowed = new ArrayList<>();
        for (URI folder : folders) {
            allowed.add(Target.at(new org.apache.hadoop.fs.Path(folder), configuration));
        }
        for (org.apache.hadoop.fs.Path path : paths) {
            org.apache.hadoop.fs.Path real = Target.at(path, configuration).path();
            if (allowed.stream().noneMatch(folder -> folder.holds(real))) {
                throw outside(FileSystems.show(path));
            }
        }
    }

    private UserException outside(String path) {
        return new UserException("cannot use " + path
                + (folders.isEmpty()
                        ? ": the administrator has given the namespace no folder."
                        : ", which is not inside the namespace's folders: "
                                + folders.stream()
                                        .map(org.apache.hadoop.fs.Path::new)
                                        .map(FileSystems::show)
                                        .collect(Collectors.joining(", "))
                                + "."));
    }
}
