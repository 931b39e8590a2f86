package dev.weir.etl.plan;

import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.api.schema.Schema;
import dev.weir.etl.graph.OperatorHolder;
import dev.weir.etl.graph.PassOn;
import dev.weir.etl.graph.StepRole;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stage, or one of the steps that it is made of, as tasks see it. Steps refer to each other by their position in the plan.
 *
 * @param name its stage's
 * @param id the same, unless the stage has several steps
 * @param ports the readers of each of its ports
 * @param rejects the readers of its rejects, and the schema that they get them in
 * @param needed the slots of its output that later steps need
 * @param used those of them that are needed even if no record is rejected
 */
public record Step(
        String name,
        String id,
        String type,
        Operator operator,
        Schema schema,
        List<List<Edge>> ports,
        List<String> portNames,
        Rejects rejects,
        BitSet needed,
        BitSet used,
        Sharing sharing,
        StepRole owner)
        implements Serializable, OperatorHolder {

    /** Starts the name of a port by which a stream's step gives what it keeps for the next batch. No plugin's can start so. */
    public static final String STATE = ".state";

    /** Leads to one input of a step. */
    public record Edge(int step, int input) implements Serializable {}

    /**
     * Where a step's rejects go. With no readers, one fails the run.
     *
     * @param unexpected whether the plan guesses that there are none, and so does not bring the step the fields that only a reject would hold
     */
    public record Rejects(List<Edge> readers, Schema schema, boolean unexpected) implements Serializable {}

    /**
     * How a keyed step's records are shared out.
     *
     * @param broadcast the input that every task loads in place of a shuffle, or -1
     */
    public record Sharing(int broadcast, int reducers, int buckets) implements Serializable {
        static final Sharing NONE = new Sharing(-1, 0, 1);
    }

    Step with(Sharing other) {
        return new Step(name, id, type, operator, schema, ports, portNames, rejects, needed, used, other, owner);
    }

    Step with(Operator other) {
        return new Step(name, id, type, other, schema, ports, portNames, rejects, needed, used, sharing, owner);
    }

    Step with(BitSet neededSlots, BitSet usedSlots) {
        return new Step(
                name, id, type, operator, schema, ports, portNames, rejects, neededSlots, usedSlots, sharing, owner);
    }

    Step expectingNoRejects() {
        Rejects none = new Rejects(rejects.readers(), rejects.schema(), true);
        return new Step(name, id, type, operator, schema, ports, portNames, none, needed, used, sharing, owner);
    }

    /** A step that only holds a position in the plan. */
    Step emptied() {
        return new Step(
                "",
                "",
                "",
                new PassOn(),
                Schema.EMPTY,
                List.of(),
                List.of(),
                new Rejects(List.of(), Schema.EMPTY, false),
                new BitSet(),
                new BitSet(),
                Sharing.NONE,
                owner);
    }

    /** Whether the step's second half starts in a reducer. */
    public boolean isShuffled() {
        return isKeyed() && sharing.broadcast() < 0;
    }

    /** Whether records that arrive at this input leave the task as bytes, and go no further in it. */
    public boolean sends(int input) {
        return isKeyed() && (sharing.broadcast() < 0 || sharing.broadcast() == input);
    }

    public List<ShippedFile> shipped() {
        return operator instanceof ShippedFile.Holder holder ? holder.shipped() : List.of();
    }

    public List<Edge> readers() {
        return Stream.concat(ports.stream().flatMap(List::stream), rejects.readers().stream())
                .toList();
    }

    /** Whether its buckets are ranges of keys, which are not known until all its records have been stored and sampled. */
    public boolean isRanged() {
        return operator instanceof KeyedOperator keyed
                && keyed.exchange() == Exchange.TOTAL_ORDER
                && sharing.buckets() > 1;
    }

    /** Whether it only checks its input as a whole, and has no output. */
    public boolean isGate() {
        return isKeyed() && ports.isEmpty();
    }

    /** Whether its output is its stage's, and so is counted and previewed. */
    public boolean isOutput() {
        return owner.role() == StepRole.Role.OUTPUT;
    }

    public boolean isReread() {
        return owner.role() == StepRole.Role.REREAD;
    }
}
