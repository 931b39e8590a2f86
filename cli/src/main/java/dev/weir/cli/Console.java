package dev.weir.cli;

import dev.weir.api.convert.JavaValues;
import dev.weir.api.convert.JsonWriter;
import java.io.PrintStream;

/**
 * Where a command writes.
 *
 * @param terminal whether standard error is one, and so can show a live display
 */
public record Console(PrintStream out, PrintStream err, boolean terminal) {
    /** Prints a message, which may quote data, without letting that send commands to the terminal. */
    void message(String text) {
        err.println(printable(text));
    }

    void result(String text) {
        out.println(printable(text));
    }

    /** A user's own file, which only a terminal is shielded from. */
    void verbatim(String text) {
        out.print(terminal ? printable(text.replace("\r\n", "\n").replace("\t", "    ")) : text);
    }

    /** @param value Java's maps, lists and texts */
    void json(Object value) {
        out.println(JsonWriter.toText(JavaValues.fromJava(value)));
    }

    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n]]", "\uFFFD");
    }
}
