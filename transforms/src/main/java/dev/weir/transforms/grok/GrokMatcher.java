package dev.weir.transforms.grok;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.text.RubyShortcut;
import dev.weir.expressions.text.Utf8;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransformation;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.joni.Option;
import org.joni.Regex;
import org.joni.Region;
import org.jspecify.annotations.Nullable;

/** Matches the pattern of a {@code grok} stage against the records of one task, and adds the captured fields. */
final class GrokMatcher implements BatchTransformation {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** The number of match timeouts at which a task fails, since a pattern that slow would take too long on the remaining records. */
    private static final int MOST_TIMEOUTS = 10;

    private final Node text;
    private final GrokPattern pattern;
    private final Schema schema;
    private final TaskContext task;
    private final Regex regex;
    private final RubyShortcut shortcut;
    private final int[][] groups;

    /**
     * The distinct output slots that the captures fill. {@code targets} maps each capture to an index in this array, and several captures
     * may fill the same slot.
     */
    private final int[] slots;

    private final int[] targets;
    private int timeouts;

    GrokMatcher(Node text, GrokPattern pattern, Schema schema, TaskContext task) {
        this.text = text;
        this.pattern = pattern;
        this.schema = schema;
        this.task = task;
        this.regex = pattern.compile();
        this.shortcut = new RubyShortcut(pattern.regex(), regex.numberOfCaptures());
        this.groups = pattern.groups(regex);
        List<String> captured =
                pattern.captures().stream().map(GrokPattern.Capture::field).toList();
        List<String> fields = captured.stream().distinct().toList();
        this.slots = fields.stream().mapToInt(schema::indexOf).toArray();
        this.targets = captured.stream().mapToInt(fields::indexOf).toArray();
    }

    @Override
    public void transform(Batch batch, BatchEmitter emitter) throws IOException {
        RowErrors unreadable = new RowErrors(batch);
        Vector lines = text.evaluate(batch, unreadable);
        unreadable.report(batch, emitter, (from, to) -> {
            Selection rows = batch.selection().between(from, to);
            while (!rows.isEmpty()) {
                rows = parseSome(batch.select(rows), lines, emitter);
            }
        });
    }

    /**
     * Parses and emits rows until one of them times out, or all are done. A timeout may well fail the run, so it is reported before more
     * time is spent on later rows.
     *
     * @return the rows that have not been parsed yet
     */
    private Selection parseSome(Batch batch, Vector lines, BatchEmitter emitter) throws IOException {
        RowErrors errors = new RowErrors(batch);
        Selection rows = batch.selection();
        VectorBuilder[] parts = new VectorBuilder[slots.length];
        Arrays.setAll(parts, part -> new VectorBuilder(batch.size()));
        int earlierTimeouts = timeouts;
        int done = 0;
        while (done < rows.count() && timeouts == earlierTimeouts) {
            int row = rows.rows()[done++];
            try {
                @Nullable Object[] values = parse(lines.content(row) instanceof Text line ? line : null);
                for (int part = 0; part < parts.length; part++) {
                    parts[part].set(row, values[part]);
                }
            } catch (BadRecordException | UserException e) {
                errors.note(row, e);
            }
        }
        @Nullable Vector[] columns = batch.columns(schema.size());
        for (int part = 0; part < parts.length; part++) {
            columns[slots[part]] = parts[part].build();
        }
        errors.emit(batch, batch.with(schema.shape(), columns).select(new Selection(rows.rows(), done)), emitter);
        return rows.between(rows.rows()[done - 1] + 1, batch.size());
    }

    /** Returns the captured value for each entry of {@link #slots}, and rejects the record if the line is null or does not match. */
    private @Nullable Object[] parse(@Nullable Text line) throws IOException {
        IntFunction<@Nullable Text> parts = line == null ? null : match(line);
        if (parts == null) {
            throw new BadRecordException("grok", Values.describe(line) + " does not match the pattern");
        }
        @Nullable Object[] values = new Object[slots.length];
        for (int capture = 0; capture < groups.length; capture++) {
            for (int group : groups[capture]) {
                Text part = values[targets[capture]] == null ? parts.apply(group) : null;
                if (part != null) {
                    values[targets[capture]] = convert(part, capture);
                }
            }
        }
        return values;
    }

    /** Returns a function from a group's number to its text in the first match, or null if the line does not match. */
    private @Nullable IntFunction<@Nullable Text> match(Text line) throws IOException {
        RubyShortcut.Outcome outcome = shortcut.search(line);
        if (outcome != RubyShortcut.Outcome.UNDECIDED) {
            return outcome == RubyShortcut.Outcome.MATCH ? shortcut::group : null;
        }
        Text whole = line.compact();
        Region region = search(whole);
        if (region == null) {
            return null;
        }
        return group ->
                region.getBeg(group) < 0 ? null : Utf8.between(whole, region.getBeg(group), region.getEnd(group));
    }

    private @Nullable Object convert(Text part, int capture) {
        GrokPattern.Capture wanted = pattern.captures().get(capture);
        try {
            return part.length() == 0 && wanted.type().isNumber()
                    ? null
                    : Casts.EXACT.cast(part, wanted.type(), ZoneOffset.UTC);
        } catch (BadRecordException e) {
            throw e.inField(wanted.field());
        }
    }

    private @Nullable Region search(Text line) throws IOException {
        org.joni.Matcher matcher = regex.matcher(line.bytes(), 0, line.length());
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        // Only search() starts the matcher's timeout clock, so search an empty range to start it.
        matcher.setTimeout(PATIENCE.toNanos());
        matcher.search(line.length(), line.length(), Option.NONE);
        // Try each start position separately and check the deadline in between, because the matcher checks its own
        // timeout only during a
        // single long match.
        for (int start = 0; start <= line.length(); start++) {
            if (start < line.length() && (line.bytes()[start] & 0xC0) == 0x80) {
                continue;
            }
            int found = System.nanoTime() - deadline > 0
                    ? org.joni.Matcher.INTERRUPTED
                    : matcher.match(start, line.length(), Option.NONE);
            if (found >= 0) {
                return matcher.getEagerRegion();
            } else if (found == org.joni.Matcher.INTERRUPTED) {
                task.progress(Integer.MAX_VALUE);
                String reason = "the pattern takes more than a second on " + Values.describe(line);
                if (++timeouts >= MOST_TIMEOUTS) {
                    throw new UserException(
                            reason + ", and on others. Anchor it with ^, and repeat no part that itself repeats.");
                }
                throw new BadRecordException("timeout", reason);
            }
        }
        return null;
    }
}
