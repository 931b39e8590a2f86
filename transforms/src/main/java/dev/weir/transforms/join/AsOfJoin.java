package dev.weir.transforms.join;

import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.transforms.order.TextOrderCheck;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.transforms.table.KeyTable;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Joins each left record to the nearest right record with equal keys. The shuffle sorts the records of both sides together, so a reducer
 * holds only the last right record that it saw. If right records tie, the same one is chosen on every run.
 *
 * @param keys for each input, its equality keys followed by the value that decides which record is nearest
 * @param looksAhead whether the match comes after the left record's value instead of before it
 * @param takesEqual whether an equal value matches
 */
record AsOfJoin(Join.Kind kind, List<List<Node>> keys, boolean looksAhead, boolean takesEqual, JoinLayout layout)
        implements KeyedOperator, TextOrderCheck {

    static AsOfJoin bind(Join.Config config, List<List<Node>> keys, JoinLayout layout, StageContext context) {
        Location location = context.locate("as-of");
        if (config.asOf().size() > 1
                || config.where().isPresent()
                || (config.kind() != Join.Kind.INNER && config.kind() != Join.Kind.LEFT)) {
            context.error(
                    location, "can have one field in `as-of`, and then no `where` and no kind but inner or left.");
        }
        Map.Entry<Name, Name> names = config.asOf().entrySet().iterator().next();
        List<Typed> fields = List.of(
                Typed.of(context.field(layout.left(), names.getKey())),
                Typed.of(context.field(layout.right(), names.getValue())));
        TypeRules rules = new TypeRules(context);
        List<Node> values = rules.comparable(fields, location);
        List<List<Node>> all = new ArrayList<>();
        for (int input = 0; input < 2; input++) {
            Typed field = fields.get(input);
            boolean isAsRead = values.get(input).equals(field.node());
            Optional<OrderedText> text =
                    isAsRead ? rules.ordered(field, null, names.getKey().text(), location) : Optional.empty();
            all.add(Stream.concat(
                            keys.get(input).stream(), Stream.of(text.isPresent() ? text.get() : values.get(input)))
                    .toList());
        }
        return new AsOfJoin(config.kind(), all, false, true, layout);
    }

    /**
     * Returns the join's plan, after adding the fields that it reads to the flow. It reads every right field, since any may break a tie.
     */
    StagePlan plan(FieldFlow flow) {
        flow.reads(0, Nodes.fields(valueOf(0), layout.left())).readsAll(1, layout.right());
        return StagePlan.of(
                this,
                layout.schema(),
                flow.rejects(
                        flow.rejects() || valueOf(0).canFail() || valueOf(1).canFail()));
    }

    private Node valueOf(int input) {
        return keys.get(input).get(keys.get(input).size() - 1);
    }

    @Override
    public Exchange exchange() {
        return keys.get(0).size() == 1 ? Exchange.SINGLE : Exchange.SORTED;
    }

    private RowCodec rows(TaskContext task, int input) {
        return input == 0
                ? new RowCodec(layout.carried(0, task.neededSlots(), kind), task.metadata())
                : RowCodec.ofAll(layout.right(), task.metadata());
    }

    /**
     * Each shuffled value holds the input's number, the encoded length of the equality keys, and the record. A left record that cannot
     * match is sent with an empty key, if the join keeps it.
     */
    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        RowCodec codec = rows(task, input);
        ByteWriter key = new ByteWriter();
        ByteWriter value = new ByteWriter();
        BatchSender sender = (batch, rejects) -> {
            RowErrors errors = new RowErrors(batch);
            KeyedBatch keyed = KeyedBatch.evaluate(keys.get(input), batch, errors);
            errors.report(batch, rejects, (from, to) -> {});
            Vector[] equal = Arrays.copyOf(keyed.columns(), keyed.columns().length - 1);
            RowCodec.Encoder encoder = codec.encoder(batch);
            Selection sent = kind.keepsUnmatched(input) ? errors.survivors(batch.selection()) : keyed.rows();
            for (int i = 0, next = 0; i < sent.count(); i++) {
                int row = sent.rows()[i];
                boolean hasKey = next < keyed.rows().count() && keyed.rows().rows()[next] == row;
                key.clear();
                value.clear();
                if (hasKey) {
                    KeyFormat.writePlain(equal, row, key);
                }
                int hash = KeyTable.shuffleHash(key);
                value.writeByte(input);
                value.writeCount(key.size());
                if (hasKey) {
                    KeyCodec.write(keyed.columns()[equal.length], row, looksAhead, key);
                    key.writeByte(takesEqual ? 1 - input : input);
                    next++;
                }
                encoder.write(row, value);
                shuffle.send(hash, key, value);
            }
        };
        return TextOrderCheck.sampling(
                sender, valueOf(input) instanceof OrderedText text ? List.of(text) : List.of(), task);
    }

    @Override
    public Optional<Comparator<ByteReader>> tieBreaker(TaskContext task) {
        return Optional.of(ByteReader::compareRest);
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        BatchEmitter batches = BatchEmitter.of(emitter);
        RowCodec.Decoder lefts = rows(task, 0).decoder(layout.left().shape(), task.batchRows());
        RowCodec.Decoder rights = rows(task, 1).decoder(layout.right().shape(), task.batchRows());
        int[] partners = new int[task.batchRows()];
        int count = 0;
        int matched = 0;
        ByteWriter rightKey = new ByteWriter();
        ByteWriter right = new ByteWriter();
        while (records.nextBucket()) {
            while (records.next()) {
                ByteReader key = records.key();
                ByteReader value = records.value();
                boolean isRight = value.readByte() == 1;
                int length = (int) value.readCount();
                if (isRight) {
                    rightKey.clear();
                    rightKey.write(key.array(), key.position(), length);
                    right.clear();
                    right.write(value.array(), value.position(), value.remaining());
                    continue;
                }
                boolean matches = right.size() > 0
                        && key.remaining() > 0
                        && Arrays.equals(
                                rightKey.array(),
                                0,
                                rightKey.size(),
                                key.array(),
                                key.position(),
                                key.position() + length);
                if (matches || kind.keepsUnmatched(0)) {
                    partners[count++] = matches ? matched++ : -1;
                    boolean isFull = matches && rights.add(ByteReader.of(right));
                    if (lefts.add(value) || isFull) {
                        batches.emit(layout.addRight(lefts.take(), rights.take(), Arrays.copyOf(partners, count)));
                        count = 0;
                        matched = 0;
                    }
                }
            }
        }
        batches.emit(layout.addRight(lefts.take(), rights.take(), Arrays.copyOf(partners, count)));
    }
}
