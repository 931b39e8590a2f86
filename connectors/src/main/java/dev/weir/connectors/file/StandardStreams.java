package dev.weir.connectors.file;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import org.apache.hadoop.conf.Configuration;

/**
 * The path {@code -}. Tasks may run elsewhere and more than once, so the command keeps its standard input in a file before the run, and
 * prints a file once the run has published it. It names those files in the configuration.
 */
public final class StandardStreams {
    public static final String PATH = "-";
    public static final String INPUT = FileSystems.STANDARD_INPUT;
    public static final String OUTPUT = "weir.standard-output";

    private StandardStreams() {}

    /** Resolves the path {@code -} to the file that stands in for the standard stream. Any other path is returned unchanged. */
    static String resolve(String path, String stream, Configuration configuration) {
        if (!path.equals(PATH)) {
            return path;
        }
        String file = configuration.getRaw(stream);
        if (file == null) {
            throw new UserException(
                    "has the path \"-\", and only a pipeline file that is given to a command has a standard "
                            + (stream.equals(INPUT) ? "input." : "output."));
        }
        return file;
    }
}
