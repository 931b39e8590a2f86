package dev.weir.connectors.csv;

import dev.weir.connectors.bytes.ByteRange;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a file whose cells have no delimiter, and are padded with spaces.
 *
 * @param unit what the widths count, or null if the user has not said. In that case they count characters, and a line that suggests
 *     otherwise is rejected
 * @param doubtsHeader whether to refuse a first line that looks like a header
 */
public record FixedWidths(
        List<String> names, List<Integer> widths, @Nullable Unit unit, boolean doubtsHeader) implements Serializable {
    /** What a width counts. */
    public enum Unit {
        CHARACTERS,
        BYTES
    }

    /**
     * Splits a line into cells without their padding. A line may end early, as when an editor has trimmed its trailing spaces.
     *
     * @param bounds receives each cell's {@link ByteRange}
     * @return why the line does not fit, or null if it does
     */
    @Nullable
    String cut(byte[] bytes, int start, int end, boolean isAscii, long[] bounds) {
        int position = start;
        int total = 0;
        int missing = 0;
        boolean splitsCharacter = false;
        for (int cell = 0; cell < widths.size(); cell++) {
            int from = position;
            int left = widths.get(cell);
            total += left;
            if (isAscii || unit == Unit.BYTES) {
                position = Math.min(end, from + left);
                splitsCharacter |= continues(bytes[position]);
            } else {
                for (; left > 0 && position < end; left--) {
                    do {
                        position++;
                    } while (continues(bytes[position]));
                }
                missing += left;
            }
            bounds[cell] = trimmed(bytes, from, position);
        }
        long rest = trimmed(bytes, position, end);
        if (ByteRange.start(rest) < ByteRange.end(rest)) {
            return "the line is longer than the " + total + " that `widths` adds up to";
        } else if (splitsCharacter) {
            return "a width in bytes ends in the middle of a character";
        }
        return unit == null && missing > 0 && end - start == total
                ? "the line has " + total
                        + " bytes but fewer characters, so the widths may count either. Set `width-unit` to bytes or characters"
                : null;
    }

    private static boolean continues(byte utf8) {
        return (utf8 & 0xC0) == 0x80;
    }

    private static long trimmed(byte[] bytes, int start, int end) {
        int from = start;
        int to = end;
        while (from < to && bytes[from] == ' ') {
            from++;
        }
        while (from < to && bytes[to - 1] == ' ') {
            to--;
        }
        return ByteRange.of(from, to);
    }
}
