package dev.weir.connectors.file;

import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Explains why a path may have matched nothing. */
final class MissingPath {
    private MissingPath() {}

    /** Returns advice to append to a message, starting with a space, or an empty string if there is none. */
    static String hint(String text, SourceContext context) throws IOException {
        Path path = FileSystems.qualify(text, context.configuration());
        FileSystem system = FileSystems.of(path, context.configuration());
        boolean hasFolder = path.getParent() != null && system.exists(path.getParent());
        if (hasFolder) {
            List<String> names = Stream.of(system.listStatus(path.getParent()))
                    .map(status -> status.getPath().getName())
                    .toList();
            Optional<String> near = Suggestions.nearest(path.getName(), names);
            if (near.isPresent()) {
                return " Did you mean \"" + near.get() + "\"?";
            }
        }
        if ((hasFolder ? path.getName() : text).matches("(?s).*[\\[{].*")) {
            return " Brackets and braces are wildcards, unless a file or a folder has exactly that name. Write \\[ or \\{ for the characters themselves.";
        }
        return hasFolder || FileSystems.parse(text).isAbsolute()
                ? ""
                : " A relative path starts from " + FileSystems.show(system.getWorkingDirectory()) + ".";
    }
}
