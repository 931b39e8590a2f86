package dev.weir.metadata.search;

import java.io.IOException;
import java.util.List;

/**
 * A cursor over the entities that may match, in key order. It may include entities that do not match, but never omits one that does. A key
 * is a string with one character for each byte, so that keys compare as they do in the table.
 */
interface Candidates {
    /** A value that sorts after every key, and marks the end of the candidates. */
    String END = "\u0100";

    /** Returns the first candidate key that is not before {@code from}, or {@link #END}. Successive calls must not pass a smaller key. */
    String seek(String from) throws IOException;

    /** Reports that this many candidates did not match, so that the cursor can spend a similar effort on narrowing its candidates. */
    default void missed(int count) throws IOException {}

    /** The union of the members' candidates. */
    record Any(List<Candidates> members) implements Candidates {
        @Override
        public String seek(String from) throws IOException {
            String first = END;
            for (Candidates member : members) {
                String next = member.seek(from);
                first = next.compareTo(first) < 0 ? next : first;
            }
            return first;
        }

        @Override
        public void missed(int count) throws IOException {
            for (Candidates member : members) {
                member.missed(count);
            }
        }
    }
}
