package dev.weir.transforms.order;

import dev.weir.api.value.Text;
import dev.weir.expressions.eval.IsoText;
import dev.weir.values.spelling.ApparentValue;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A small sample of the values that a stage orders by. It holds the first distinct values, which show what kind of column this is. It also
 * holds the least and the greatest text of each shape, which is the text with all digits treated alike, as in {@code $9.99}. A single value
 * of another shape is thus noticed however late it comes.
 */
final class TextSample implements Serializable {
    private static final long serialVersionUID = 1;

    private static final int FIRST_VALUES = 512;
    private static final int SHAPES = 256;

    /**
     * The prefix of the placeholder that is sampled instead of a text too long to be a number or a date. The text's hash is appended, so
     * that different texts still count as different values.
     */
    private static final String LONG_TEXT = "long text #";

    private final String subject;
    private final Set<Object> first = new LinkedHashSet<>();
    private final Map<Long, Range> shapes = new HashMap<>();
    private boolean freeText;

    /** A cache of recently seen values, indexed by hash. Most columns repeat a few values, and those need no further work. */
    private final transient @Nullable Text[] recent = new Text[1024];

    /** The least and the greatest text of one shape. */
    private static final class Range implements Serializable {
        private static final long serialVersionUID = 1;

        private Text least;
        private Text greatest;

        Range(Text only) {
            least = only;
            greatest = only;
        }
    }

    TextSample(String subject) {
        this.subject = subject;
    }

    String subject() {
        return subject;
    }

    /** Whether enough has been seen to know that the values are not numbers or dates, so that no more need be added. */
    boolean isFreeText() {
        return freeText;
    }

    void add(@Nullable Object value) {
        if (value instanceof Text text && text.length() > 0) {
            if (text.length() > ApparentValue.LONGEST) {
                addIfAmongFirst(Text.of(LONG_TEXT + text.hashCode()));
            } else if (first.size() == FIRST_VALUES) {
                addToShape(text);
            } else if (!isRecent(text)) {
                addToShape(text);
                addIfAmongFirst(text.compact());
            }
        } else if (value instanceof Number && first.size() < FIRST_VALUES / 2) {
            // The field has the type any. Numbers may fill only half of the sample, to leave room for text that may
            // follow them.
            first.add(value);
        }
    }

    private boolean isRecent(Text text) {
        int hash = 0;
        for (int i = text.offset(); i < text.offset() + text.length(); i++) {
            hash = hash * 31 + text.bytes()[i];
        }
        int place = (hash ^ (hash >>> 10)) & (recent.length - 1);
        if (text.equals(recent[place])) {
            return true;
        }
        recent[place] = text.compact();
        return false;
    }

    private void addIfAmongFirst(Object value) {
        if (first.size() < FIRST_VALUES && first.add(value) && first.size() == FIRST_VALUES) {
            freeText = TextOrderRules.kindOf(first).isEmpty();
        }
    }

    private void addToShape(Text text) {
        long shape = shapeOf(text);
        Range range = shapes.get(shape);
        if (range == null) {
            if (shapes.size() < SHAPES) {
                shapes.put(shape, new Range(text.compact()));
            }
        } else if (text.compareTo(range.greatest) > 0) {
            range.greatest = text.compact();
        } else if (text.compareTo(range.least) < 0) {
            range.least = text.compact();
        }
    }

    /** A hash of the text in which all digits are alike, except those of an offset from UTC. */
    private static long shapeOf(Text text) {
        byte[] bytes = text.bytes();
        int end = text.offset() + text.length();
        int zone = IsoText.startsWithMonth(text) ? IsoText.zoneStart(text) : end;
        long hash = 0;
        for (int i = text.offset(); i < end; i++) {
            byte next = bytes[i];
            hash = hash * 257 + (i < zone && next >= '0' && next <= '9' ? '9' : next);
        }
        return hash;
    }

    /** Takes in another task's sample. */
    void addAll(TextSample other) {
        other.first.forEach(this::add);
        for (Range range : other.shapes.values()) {
            addToShape(range.least);
            addToShape(range.greatest);
        }
    }

    /** Returns a message if the values must not be ordered as text, or empty if they may be. */
    Optional<String> problem() {
        List<Object> all = new ArrayList<>(first);
        shapes.values().forEach(range -> all.addAll(List.of(range.least, range.greatest)));
        return TextOrderRules.kindOf(first)
                .flatMap(kind -> new TextOrderRules(subject, kind, all).problem(first.size() < FIRST_VALUES));
    }
}
